"""Finds the columns of Moodle's grading worksheet by their order and content, in any language."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

PARTICIPANT = re.compile(r"([^\da-z]\D{2,}?) ?(\d+)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_CLOCK = re.compile(r"\d[:.h時] ?\d\d")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|\d/\d\d?/\d\d")


class Worksheet(NamedTuple):
    """Column positions, and what the grades are out of."""

    # Both None if the assignment is graded on a scale.
    grade: int | None
    maximum: str | None
    # None if it takes no submissions.
    submitted: int | None
    graded: int


def find_worksheet(header: Sequence[str], body: Sequence[Sequence[str]]) -> Worksheet | None:
    """Moodle's order: participant, ..., grade, maximum, ..., time handed in, ..., time graded."""
    english = {cell.casefold(): index for index, cell in enumerate(header)}
    first = english.get("identifier", 0)
    listed = [c for c in body if len(c) > first and PARTICIPANT.fullmatch(c[first])]
    if 2 * len(listed) < len(body) or len({c[first].rstrip("0123456789") for c in listed}) != 1:
        return None
    body = [[*cells, *[""] * (len(header) - len(cells))] for cells in listed]
    # With these headings, the columns may have been moved.
    if {"identifier", "grade", "maximum grade", "last modified (grade)"} <= english.keys():
        most, submitted = english["maximum grade"], english.get("last modified (submission)")
        return Worksheet(
            english["grade"], body[0][most], submitted, english["last modified (grade)"]
        )

    def columns(test: Callable[[set[str]], bool]) -> list[int]:
        distinct = ({cells[i] for cells in body} for i in range(len(header)))
        return [index for index, cells in enumerate(distinct) if test(cells)]

    times = columns(lambda cells: all(map(_is_time, cells)))
    # An identifier, a status, a grade, its range and "can be changed" come before the times.
    if not times or times[-1] < 5:
        return None
    same = columns(lambda cells: len(cells) == 1 and all(map(_NUMBER.fullmatch, cells)))
    maximum = max((i for i in same if i > 2 and {i + 2, i + 3} & set(times)), default=None)
    if maximum is None and len(times) < 2:
        return None
    submitted = times[-2] if len(times) > 1 and times[-2] > (maximum or 0) else None
    if maximum is None:
        return Worksheet(None, None, submitted, times[-1])
    return Worksheet(maximum - 1, body[0][maximum], submitted, times[-1])


def _is_time(cell: str) -> bool:
    return cell == "-" or (len(cell) < 60 and bool(_CLOCK.search(cell) and _YEAR.search(cell)))
