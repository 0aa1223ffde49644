"""An instructor's gradebook download, cut down to what an upload needs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError, suggest
from grader.files.tables import Row, read_table
from grader.files.text import read_bytes
from grader.model.student import Student
from grader.roster.columns import IDENTIFIERS, find_header, read_fields

# What the platforms put around an assignment's name.
_DECORATION = re.compile(
    r"^(?:Assignment|Quiz): | \(\d+\)$| \(Real\)$| \[Total Pts:.*| ?\|\d+$| Points Grade.*"
)
_MAXIMUM = re.compile(r"(?:Total Pts: (?:up to )?|MaxPoints:)([\d.,]+)")
_NOT_POINTS = re.compile(r"\[Total Pts: [\d.,]+ (?:Percentage|Letter|Text|Complete)")
_NEEDS = {"canvas": ("canvas", "ID"), "blackboard": ("login", "Username")}


@dataclass
class Download:
    """`header` and `preamble` hold the `kept` columns; `column` is the grade's place in them."""

    path: Path
    header: list[str]
    preamble: list[list[str]]
    column: int
    body: list[Row]
    identity: dict[str, int]
    kept: list[int]
    most: float | None
    most_column: int | None

    def rows_of(
        self, students: Sequence[Student]
    ) -> Iterator[tuple[Student, list[str], float | None]]:
        """Each row that names one of `students`, with the points that it is out of."""
        index: dict[tuple[str, str], set[int]] = {}
        for position, student in enumerate(students):
            for kind, value in [("id", student.id), *student.identifiers.items()]:
                index.setdefault(_key(kind, value), set()).add(position)
        lines: dict[int, int] = {}
        for line, cells in self.body:
            fields = read_fields(cells, self.identity)
            keys = [_key(kind, fields[kind]) for kind in IDENTIFIERS if kind in fields]
            matches = [index[key] for key in keys if key in index]
            if not matches:
                continue
            found = set.intersection(*matches)
            if len(found) != 1:
                who = " and ".join(students[i].id for i in sorted(set.union(*matches))[:3])
                raise InputError(f"This row fits {who}. Correct its identifiers.", self.path, line)
            position = found.pop()
            if (first := lines.setdefault(position, line)) != line:
                clash = f"{students[position].id} is also on line {first}."
                raise InputError(f"{clash} Delete one of the rows.", self.path, line)
            most = self.most
            if self.most_column is not None:
                most = _points(cells[self.most_column], self.path, line)
            yield students[position], [cells[i] for i in self.kept], most


def read_download(path: Path, platform: str, names: Sequence[str]) -> Download:
    """`names` are what the assignment's column may be called."""
    rows = read_table(read_bytes(path), str(path))
    position, identity = find_header([cells for _, cells in rows]) or (0, {})
    needed, heading = _NEEDS.get(platform, ("", "student number, username or email"))
    if not identity.keys() & ({needed} if needed else set(IDENTIFIERS)):
        remedy = f"Give the gradebook as downloaded from {platform.title()}."
        raise InputError(f"There is no {platform.title()} {heading} column. {remedy}", path)
    line, header = rows[position]
    body = [(n, cells + [""] * (len(header) - len(cells))) for n, cells in rows[position + 1 :]]
    folded = [cell.casefold() for cell in header]

    if platform == "moodle" and "moodle" in identity:
        if "grade" not in folded or "maximum grade" not in folded:
            remedy = "Download the worksheet with Moodle's language set to English."
            raise InputError(f"Grade or Maximum grade is missing. {remedy}", path, line)
        kept, column = list(range(len(header))), folded.index("grade")
        most_column = folded.index("maximum grade")
        return Download(path, header, [], column, body, identity, kept, None, most_column)

    if platform == "canvas":
        if "section" not in folded:
            raise InputError("Section is missing. Download the gradebook again.", path, line)
        kept = list(range(folded.index("section") + 1))
    elif platform == "brightspace":
        kept = sorted(identity[kind] for kind in ("number", "login") if kind in identity)
        if not kept:
            raise InputError("Export again, with OrgDefinedId or Username.", path, line)
    else:
        kept = sorted(identity.values())
    if platform == "gradescope":
        # Its roster has no assignments, so the column is a new one.
        column, header = len(header), [*header, names[0]]
        body = [(n, [*cells, ""]) for n, cells in body]
    else:
        column = _find_column(header, kept, names, path)
    kept.append(column)

    if _NOT_POINTS.search(header[column]):
        raise InputError("The column does not hold points. Set its display to Score.", path, line)
    stated = _MAXIMUM.search(header[column])
    most = _points(stated[1], path, line) if stated else None
    preamble = []
    for number, cells in body:
        if cells[0].casefold() == "points possible":
            most = _points(cells[column] or "0", path, number)
            preamble = [["    Points Possible", *[""] * (len(kept) - 2), f"{most:g}"]]
    titles = [header[i] for i in kept]
    return Download(path, titles, preamble, len(kept) - 1, body, identity, kept, most, None)


def _find_column(header: list[str], taken: list[int], names: Sequence[str], path: Path) -> int:
    titles = {i: title for i, title in enumerate(header) if i not in taken and title}
    bare = {i: _DECORATION.sub("", title) for i, title in titles.items()}
    for name in names:
        for spellings in (titles, bare):
            found = [i for i, title in spellings.items() if title.casefold() == name.casefold()]
            if len(found) == 1:
                return found[0]
            if found:
                choices = " or ".join(f"“{header[i]}”" for i in found)
                raise InputError(f"Several columns are {name}. Give --column {choices}.", path)
    remedy = suggest(names[0], bare.values()) if bare else "create it and download again."
    raise InputError(f"No column is named {names[0]}. Name it with --column; {remedy}", path)


def _key(kind: str, value: str) -> tuple[str, str]:
    """A platform's own numbers are apart, since Canvas's 4101 may be another's student number."""
    return kind if kind in ("canvas", "moodle") else "", value.casefold()


def _points(text: str, path: Path, line: int) -> float:
    # As in Canvas, the last mark is the decimal one.
    number = re.sub(r"[.,](?=.*[.,])", "", text).replace(",", ".")
    if not re.fullmatch(r"\d{1,9}(?:\.\d*)?", number):
        remedy = "Choose an assignment that is graded in points."
        raise InputError(f"The maximum “{text[:40]}” is not a number. {remedy}", path, line)
    return float(number)
