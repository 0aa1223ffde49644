"""What students have typed on the web, submitted or not."""

from collections.abc import Mapping
from datetime import datetime

from grader.store.database import Database

_WHOSE = "quiz = ? AND student = ? AND paper = ?"


class Drafts:
    def __init__(self, db: Database, quiz: str) -> None:
        self._db, self._quiz = db, quiz

    def of(self, student: str, paper: int) -> dict[str, str]:
        query = f"SELECT label, text FROM drafts WHERE {_WHOSE}"
        return dict(self._db.rows(query, self._quiz, student, paper))

    def store(self, student: str, paper: int, answers: Mapping[str, str], now: datetime) -> None:
        whose = self._quiz, student, paper
        self._db.run(f"DELETE FROM drafts WHERE {_WHOSE}", *whose)
        rows = [(*whose, label, text, now.isoformat()) for label, text in answers.items()]
        self._db.run_many("INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?)", rows)
