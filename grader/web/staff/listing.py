"""Searches, filters, sorts and pages a list of students, as the address asks."""

import math
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import urlencode

from flask import request

from grader.model.student import Student

PAGE_ROWS = 50

Row = TypeVar("Row")


class State(NamedTuple):
    name: str
    fits: Callable[[Any], bool]


class Listing(Generic[Row]):
    """`rows` are those of one page, and `count` is how many were found."""

    def __init__(
        self,
        rows: Sequence[tuple[Student, Row]],
        states: Mapping[str, State],
        orders: Mapping[str, Callable[[Row], Any]],
    ) -> None:
        asked = request.args
        self.of, self.state_names = len(rows), [(key, state.name) for key, state in states.items()]
        samples = {student.section: student for student, _ in rows}.values()
        self.sections = sorted({(name, name) for student in samples for name in student.sections})
        words = _searchable(asked.get("search", "")[:200]).replace(",", " ").split()
        section, state = asked.get("section"), states.get(asked.get("state", ""))
        found = [
            (student, row)
            for student, row in rows
            if (not section or student.is_in([section]))
            and (state is None or state.fits(row))
            and (not words or _has_all(student, words))
        ]
        sort = asked.get("sort", "name")
        self.sort, self.descending = sort.removeprefix("-"), sort.startswith("-")
        found.sort(key=lambda item: _searchable(item[0].name or item[0].id))
        if self.sort == "section":
            found.sort(key=lambda item: item[0].section, reverse=self.descending)
        elif order := orders.get(self.sort):
            found.sort(key=lambda item: order(item[1]), reverse=self.descending)
        elif self.descending:
            found.reverse()
        self.count = len(found)
        self.pages = Pages(self.count)
        self.rows = found[self.pages.shown]

    def sorted_by(self, column: str) -> str:
        """The address that sorts by a column, or turns its order round."""
        turns = self.sort == column and not self.descending
        return _address(sort=f"-{column}" if turns else column, page="")


class Pages:
    def __init__(self, count: int) -> None:
        self.last = max(1, math.ceil(count / PAGE_ROWS))
        self.number = min(max(request.args.get("page", 1, type=int), 1), self.last)
        self.shown = slice((self.number - 1) * PAGE_ROWS, self.number * PAGE_ROWS)

    def address(self, number: int) -> str:
        return _address(page=str(number))


def _address(**changes: str) -> str:
    values = request.args.to_dict() | changes | {"done": ""}
    return f"?{urlencode({name: value for name, value in values.items() if value})}#list"


def _has_all(student: Student, words: list[str]) -> bool:
    text = _searchable(" ".join([student.name, student.id, *student.identifiers.values()]))
    return all(word in text for word in words)


def _searchable(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
