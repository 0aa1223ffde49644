"""Stored summaries of grades. Each names what it rests on, and when time alone outdates it."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.store.database import Database


class SummaryRow(NamedTuple):
    student: str
    basis: str
    until: float
    data: bytes


class Summaries:
    def __init__(self, db: Database, quiz: str) -> None:
        self._db, self._quiz = db, quiz

    def all(self) -> dict[str, tuple[str, float, bytes]]:
        query = "SELECT student, basis, until, data FROM summaries WHERE quiz = ?"
        return {row[0]: row[1:] for row in self._db.rows(query, self._quiz)}

    def keep(self, rows: Sequence[SummaryRow]) -> None:
        statement = "REPLACE INTO summaries VALUES (?, ?, ?, ?, ?)"
        self._db.keep(statement, [(self._quiz, *row) for row in rows])
