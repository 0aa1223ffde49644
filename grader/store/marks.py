"""Stored marks. Each is kept under a hash of all that made it, so none can be out of date."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.store.database import Database


class MarksRow(NamedTuple):
    paper: int
    answers: bytes
    basis: bytes
    data: bytes


class Marks:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, paper: int, answers: bytes, basis: bytes) -> bytes | None:
        query = "SELECT data FROM marks WHERE paper = ? AND answers = ? AND basis = ?"
        data: bytes | None = self._db.value(query, paper, answers, basis)
        return data

    def keep(self, rows: Sequence[MarksRow]) -> None:
        self._db.keep("REPLACE INTO marks VALUES (?, ?, ?, ?)", rows)
