"""Reads a class list: a platform's export, any table with headings, or one ID to a line."""

import re
from pathlib import Path

from msgspec.structs import replace

from grader.errors import InputError
from grader.files.tables import Row, read_table
from grader.files.text import read_bytes
from grader.model.student import Student
from grader.roster.columns import IDENTIFIERS, find_header, read_fields
from grader.roster.damage import damage_to, garbled_word, has_lost_letters

MAX_FIELD_LENGTH = 200
_HEADINGS = "Head a column with id, student number, username or email."
_STAFF = re.compile(
    r"\b(?:ta|instructor|teacher|teaching|reader|grader|tutor|designer|observer|manager)\b", re.I
)
_NOT_PEOPLE = ("points possible", "student, test", "test student")
_SUMMARY = re.compile(r"(?:grand )?totals?:?|averages?:?", re.IGNORECASE)
_SAVE = "Save the roster as “CSV UTF-8” or as a workbook, from the original download."


def read_roster(path: Path) -> list[Student]:
    """The students in the file's order. Staff and Canvas's test student are left out."""
    data = read_bytes(path)
    rows = read_table(data, str(path))
    if word := garbled_word("\n".join(" ".join(cells) for _, cells in rows), data):
        line = next(line for line, cells in rows if word in " ".join(cells))
        raise InputError(f"“{word[:40]}” is garbled by the file's encoding. {_SAVE}", path, line)
    rows = [row for row in rows if not row[1][0].startswith("# ")] if _is_list(rows) else rows
    columns, header, body = _layout(rows, path)
    seen: dict[str, tuple[int, Student]] = {}
    for line, cells in body:
        fields = read_fields(cells, columns)
        if cells == header or _is_summary(cells) or not _is_student(fields):
            continue
        if header and any(cells[len(header) :]):
            remedy = "Put quotation marks around any cell that holds a comma."
            raise InputError(f"This row has more cells than the header. {remedy}", path, line)
        student = _student(fields, path, line)
        first, earlier = seen.setdefault(student.id.casefold(), (line, student))
        if replace(student, section=earlier.section) != earlier:
            clash = f"The ID {student.id} is also on line {first}, with other details."
            raise InputError(f"{clash} Give each student their own.", path, line)
        # Someone in two sections may have a row for each.
        if student.section and not earlier.is_in([student.section]):
            earlier.section = ", ".join(filter(None, (earlier.section, student.section)))
    if not seen:
        raise InputError("The roster lists no students. Add a row for each.", path)
    return [student for _, student in seen.values()]


def _is_list(rows: list[Row]) -> bool:
    return not any(any(cells[1:]) for _, cells in rows if not cells[0].startswith("# "))


def _layout(rows: list[Row], path: Path) -> tuple[dict[str, int], list[str], list[Row]]:
    """The columns, the header's cells and the rows below it."""
    found = find_header([cells for _, cells in rows])
    if found is None:
        if not _is_list(rows):
            raise InputError(f"No row of headings was found. {_HEADINGS}", path, rows[0][0])
        for line, cells in rows:
            if len(cells[0].split()) > 1:
                remedy = "List one ID to a line, or put the heading id above the list."
                raise InputError(f"“{cells[0][:60]}” is not an ID. {remedy}", path, line)
        return {"id": 0}, [], rows
    position, columns = found
    line, header = rows[position]
    if not columns.keys() & set(IDENTIFIERS):
        raise InputError(f"No column identifies the students. {_HEADINGS}", path, line)
    return columns, header, rows[position + 1 :]


def _is_summary(cells: list[str]) -> bool:
    first, *rest = filter(None, cells)
    return bool(_SUMMARY.fullmatch(first)) and not any(map(str.isalpha, "".join(rest)))


def _is_student(fields: dict[str, str]) -> bool:
    role = fields.get("role", "")
    if not fields or (_STAFF.search(role) and "student" not in role.casefold()):
        return False
    names = (_name(fields).casefold(), fields.get("last", "").casefold())
    return "number" in fields or not any(name in _NOT_PEOPLE for name in names)


def _student(fields: dict[str, str], path: Path, line: int) -> Student:
    identifiers = {kind: fields[kind] for kind in IDENTIFIERS if kind in fields}
    for kind, text in fields.items():
        if len(text) > MAX_FIELD_LENGTH and kind != "section":
            limit = f"A name or ID may have at most {MAX_FIELD_LENGTH} characters."
            raise InputError(f"{limit} Shorten “{text[:30]}…”.", path, line)
    if not identifiers:
        who = _name(fields) or "This row"
        raise InputError(f"{who} has no ID. Fill one in, or delete the row.", path, line)
    if has_lost_letters(name := _name(fields)):
        raise InputError(f"The name “{name}” has lost letters. {_SAVE}", path, line)
    for text in identifiers.values():
        if damage := damage_to(text):
            remedy = "Download the roster again and use it without saving it."
            raise InputError(f"A spreadsheet has {damage} {text}. {remedy}", path, line)
    chosen = next(iter(identifiers.values()))
    identifiers.pop("id", None)
    return Student(chosen, name, identifiers, section=fields.get("section", ""))


def _name(fields: dict[str, str]) -> str:
    if "first" in fields:
        first, rest = fields["first"], fields.get("last", fields.get("name", ""))
        # Beside a first name, a column headed Name may hold the surname or the whole name.
        return rest if "last" not in fields and first in rest else f"{first} {rest}".strip()
    name = fields.get("name", fields.get("last", ""))
    if "canvas" in fields and ", " in name:
        last, first, *suffixes = name.split(", ")
        return ", ".join([f"{first} {last}", *suffixes])
    return name
