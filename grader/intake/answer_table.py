"""Reads a table with a row per student: a form's export, or paper answers typed in."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.answers.answer_file import read_label
from grader.files.tables import Row
from grader.intake.times import day_comes_first, read_time
from grader.model.events import NOBODY, Submission
from grader.roster.columns import IDENTIFIERS, find_header, read_fields
from grader.roster.owners import Claim, Owners
from grader.store.record import Record

_MAX_TITLE_ROWS = 30
# "1a", or a form's "1a: the output".
_TITLED = re.compile(r"(?:q(?:uestion)? ?)?\d{1,3} ?\.?\(?[a-z]{1,2}\)?(?=[:.]|\s|$)", re.I)
_TIMES = (
    "timestamp completiontime submitted submittedat submissiontime lastmodifiedsubmission time"
).split()
# What a spreadsheet makes of 1/2.
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T.*)?|\d\d?-[A-Z][a-z]{2}|\d\d?/\d\d?/\d{4}")


class Unmatched(NamedTuple):
    """A file or row, or part of one, that counts towards nobody's grade."""

    file: str
    reason: str


def wrong_quiz(record: Record, named: str) -> str:
    if not named or named.casefold() == record.quiz.id.casefold():
        return ""
    return f"These answers are for the quiz {named[:80]}, not {record.quiz.id}."


def header_position(rows: Sequence[Row]) -> int | None:
    """The first row that has a part's label beside some other heading."""
    found = []
    for position, (_, cells) in enumerate(rows[:_MAX_TITLE_ROWS]):
        others = [cell for cell in cells if cell and not _label(cell)]
        if others and any(map(_label, cells)):
            if find_header([others]):
                return position
            found.append(position)
    return found[0] if found else None


def read_answer_table(
    owners: Owners, source: str, rows: Sequence[Row]
) -> Iterator[Submission | Unmatched]:
    position = header_position(rows)
    if position is None and (times := _worksheet(rows)) is not None:
        yield from _Table(owners, rows[times][1], rows[times + 1 :]).times(source)
        return
    if position is None:
        remedy = "A table of answers has the headings student, 1a, 1b, ... and a row per student."
        yield Unmatched(source, f"No headings name a part. {remedy}")
        return
    header, body = rows[position][1], rows[position + 1 :]
    table = _Table(owners, header, body)
    if not body:
        yield Unmatched(source, "The table has no rows below its headings.")
    for index in table.unused:
        if any(_cell(cells, index) for _, cells in body):
            heading = header[index][:60] or f"number {index + 1}"
            yield Unmatched(source, f"The column {heading} names no part, so it is not marked.")
    for line, cells in body:
        if cells != header:
            yield from table.read_row(f"{source}, row {line}", cells)


def _worksheet(rows: Sequence[Row]) -> int | None:
    """The header's position, in a list of students with the time at which each handed in."""
    found = find_header([cells for _, cells in rows])
    return found[0] if found and set(_words(rows[found[0]][1])) & set(_TIMES) else None


def _words(header: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.casefold()) for cell in header]


class _Table:
    def __init__(self, owners: Owners, header: list[str], body: Sequence[Row]) -> None:
        self.owners, self.record, self.width = owners, owners.record, len(header)
        self.labels = {index: label for index, cell in enumerate(header) if (label := _label(cell))}
        self.body, words = body, _words(header)
        self.time = next((words.index(word) for word in _TIMES if word in words), None)
        self.quiz = words.index("quiz") if "quiz" in words else None
        self.day_first = day_comes_first(_cell(cells, self.time) for _, cells in body)
        # In Microsoft Forms' export, ID only counts the responses.
        ignored = {"id", "starttime", "lastmodifiedtime"} if "completiontime" in words else set()
        kept = ["" if word in ignored else cell for word, cell in zip(words, header, strict=True)]
        found = find_header([kept])
        self.columns = found[1] if found else {}
        used = {*self.labels, *self.columns.values(), self.time, self.quiz}
        self.unused = [i for i, word in enumerate(words) if i not in used and word not in ignored]
        if not self.columns and self.unused:
            titled = [index for index in self.unused if header[index]]
            self.columns = {"id": (titled or self.unused)[0]}
            self.unused.remove(self.columns["id"])
        if "student" in words and self.columns.get("name") == words.index("student"):
            self.columns["name_or_id"] = self.columns["name"]

    def read_row(self, source: str, cells: list[str]) -> Iterator[Submission | Unmatched]:
        student, note, _ = self._claim(read_fields(cells, self.columns))
        problem = wrong_quiz(self.record, _cell(cells, self.quiz))
        if student is None or problem:
            yield Unmatched(source, problem or note)
        if any(cells[self.width :]):
            problem = "The row has more cells than headings. Put quotes around answers with commas."
        row = Submission(student=student.id if student else NOBODY, route="table", source=source)
        row.problem, row.notes = problem, [note] * bool(note)
        row.columns = tuple(sorted(set(self.labels.values())))
        for index, label in self.labels.items():
            # A leading apostrophe is how a spreadsheet is told to keep text as it is.
            text = _cell(cells, index).removeprefix("'")
            if not row.answers.get(label):
                row.answers[label] = text
            elif text and text != row.answers[label]:
                row.rivals[label] = f"column {index + 1}"
            if _DATE.fullmatch(text):
                row.notes.append(f"A spreadsheet has made a date of {label}: {text}. Retype it.")
        yield self._timed(row, cells)

    def times(self, source: str) -> Iterator[Submission | Unmatched]:
        """A worksheet's rows. Each says when a student's files came in."""
        for line, cells in self.body:
            if any(map(str.isdigit, _cell(cells, self.time))):
                student, note, _ = self._claim(read_fields(cells, self.columns))
                place = f"{source}, row {line}"
                if student is None:
                    yield Unmatched(place, note)
                else:
                    row = Submission(student=student.id, route="worksheet", source=place)
                    yield self._timed(row, cells)

    def _timed(self, row: Submission, cells: list[str]) -> Submission:
        text, quiz = _cell(cells, self.time), self.record.quiz
        row.time = read_time(text, quiz, self.day_first) if text else None
        if text and row.time is None:
            both = [read_time(text, quiz, day_first) for day_first in (True, False)]
            row.unclear_time = text[:40]
            row.readings = tuple(filter(None, both)) if all(both) else ()
        return row

    def _claim(self, fields: dict[str, str]) -> Claim:
        # A form records the e-mail address itself, while the student types the rest.
        kinds = dict.fromkeys(("email", *IDENTIFIERS, "name_or_id"))
        typed = [fields[kind] for kind in kinds if kind in fields]
        found = [student for text in typed if (student := self.owners.by_id(text))]
        if found:
            others = [student.id for student in found if student != found[0]]
            clash = f"The row also names {', '.join(others)}; it is marked as {found[0].id}'s."
            return Claim(found[0], clash * bool(others))
        name = fields.get("name") or f"{fields.get('first', '')} {fields.get('last', '')}".strip()
        for text in [name, *typed]:
            if len(named := self.owners.by_name(text)) == 1:
                return Claim(named[0], f"Matched by the name {text[:80]} alone.")
        if typed or name:
            return Claim(None, self.owners.stranger((typed or [name])[0]))
        return Claim(None, "The row names no student. Fill in their ID.")


def _label(cell: str) -> str | None:
    titled = _TITLED.match(cell)
    return read_label(cell) or (read_label(titled[0]) if titled else None)


def _cell(cells: Sequence[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""
