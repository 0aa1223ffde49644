"""The answer file: writes the blank one and reads it back, filled in."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase

from grader.answers.kinds import Kind
from grader.answers.spelling import fold
from grader.answers.wants import describe, described

MAX_LINES = 20_000

_HEAD = """\
# Type each answer after its label and save this as plain text.
# The rows of a matrix may go on the lines below, or be parted by semicolons.
# To see how your answers are read, run: grader check answers.txt
"""
_HEADER = re.compile(r"(quiz|student)(?: ?id)? *[:=\t](.*)", re.IGNORECASE)
_LABEL = r"(?:q(?:uestion)? ?)?(\d{1,3}) ?[.\-]? ?\(?([a-z]{1,2})\)?"
_ANSWER = re.compile(rf"(?:[-*] )?\**{_LABEL}\**(?: *[:=\t]\**|(?<=\))|\.(?!\d)| +|$)(.*)", re.I)
_BARE_LABEL = re.compile(_LABEL, re.IGNORECASE)
_WANTS = re.compile(r"# *(\d{1,3}[a-z]{1,2}) wants (.{1,50000})")
_QUOTED = re.compile(r"""(["'])(.{0,400}?)\1(?:\s+#.*)?""")
_COMMENT = re.compile(r"(?:^|\s)#.*")


@dataclass
class Answer:
    """What was typed for one part. `rival` is the line of a second, different answer."""

    text: str
    line: int | None = None
    rival: int | None = None


@dataclass
class AnswerFile:
    quiz: str = ""
    student: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    wants: dict[str, Kind] = field(default_factory=dict)
    # Lines that belong to no answer, by number.
    stray: dict[int, str] = field(default_factory=dict)


def part_label(question: int, part: int) -> str:
    """`1a` for the first part of the first question; after `z` comes `aa`."""
    high, low = divmod(part, 26)
    return f"{question + 1}{chr(96 + high) if high else ''}{chr(97 + low)}"


def question_of(label: str) -> int:
    """2 for `2b`."""
    return int(label.rstrip(ascii_lowercase))


def read_label(text: str) -> str | None:
    """The label in `1a`, `Q1 (a)` or `1.A`."""
    match = _BARE_LABEL.fullmatch(fold(text).strip(" :"))
    return f"{int(match[1])}{match[2].lower()}" if match else None


def write_answer_file(
    quiz: str,
    student: str,
    parts: Iterable[tuple[str, Kind]],
    answers: Mapping[str, str] | None = None,
) -> str:
    if _header_value(student) != student:
        student = f"'{student}'" if '"' in student else f'"{student}"'
    lines = [_HEAD, f"quiz: {quiz}", f"student: {student}"]
    for label, kind in parts:
        text = (answers or {}).get(label, "").strip().replace("\n", "\n  ")
        lines += ["", f"# {label} wants {describe(kind)}", f"{label}: {text}"]
    return "\n".join(lines) + "\n"


def read_answer_file(text: str) -> AnswerFile:
    """Never fails: what it cannot place goes to `stray`."""
    sheet = AnswerFile()
    found: list[tuple[str, int, list[str]]] = []
    rows: list[str] | None = None
    lines = text.lstrip("\ufeff").splitlines()
    if len(lines) > MAX_LINES:
        sheet.stray[MAX_LINES + 1] = f"(a file may have at most {MAX_LINES:,} lines)"
        return sheet
    for number, raw in enumerate(lines, 1):
        line = raw.strip()
        line = fold(line[:20]).lstrip() + line[20:]  # a label may be typed full-width
        if line.startswith(("#", "```", "'''", "//")):
            if (wants := _WANTS.fullmatch(line)) and (kind := described(wants[2].strip())):
                sheet.wants[wants[1]] = kind
        elif not line:
            if rows and any(rows) and _closed(rows):
                rows = None
        elif header := _HEADER.fullmatch(line):
            name, typed = header[1].lower(), header[2]
            # Folding keeps positions, and an ID on the roster may itself be full-width.
            if name == "student" and typed:
                typed = raw.strip()[-len(typed) :]
            value, earlier = _header_value(typed), getattr(sheet, name)
            if not earlier:
                setattr(sheet, name, value)
            elif value and value != earlier:
                sheet.stray[number] = line[:200]
            rows = None
        elif (start := _ANSWER.fullmatch(line)) and _starts_answer(start, rows):
            rows = [_uncommented(start[3])]
            found.append((f"{int(start[1])}{start[2].lower()}", number, rows))
        elif rows is not None:
            rows.append(_uncommented(line))
        else:
            sheet.stray[number] = line[:200]
    for label, number, pieces in found:
        _keep(sheet.answers, label, Answer("\n".join(pieces).strip(), number))
    return sheet


def two_answers(place: str) -> str:
    return f"There is a second, different answer ({place}). Keep only one."


def _header_value(text: str) -> str:
    quoted = _QUOTED.fullmatch(text.strip())
    return quoted[2].strip() if quoted else _COMMENT.sub("", text).strip(" \t\"'")


def _uncommented(text: str) -> str:
    return (_COMMENT.sub("", text) if "#" in text else text).strip()


def _closed(rows: list[str]) -> bool:
    """Whether an empty line ends the answer, rather than standing inside its brackets."""
    text = "".join(rows[:200])
    return text.count("[") <= text.count("]")


def _starts_answer(match: re.Match[str], rows: list[str] | None) -> bool:
    """`2a: 5` and `2a 5` are labels. A line such as `2a + b` goes on with the answer above."""
    if rows is None or match[0][match.end(2) : match.start(3)].strip(" "):
        return True
    return match[2].lower() < "q" and not match[3].startswith(("+", "- ", "*", "/", "^", "("))


def _keep(answers: dict[str, Answer], label: str, answer: Answer) -> None:
    earlier = answers.get(label)
    if earlier is None or not earlier.text:
        answers[label] = answer
    elif answer.text and answer.text != earlier.text:
        earlier.rival = answer.line
