"""Small facts about a quiz, such as its seed and where its file is."""

from grader.store.database import Database


class Settings:
    def __init__(self, db: Database, quiz: str) -> None:
        self._db, self._quiz = db, quiz

    def get(self, name: str) -> str | None:
        query = "SELECT value FROM settings WHERE quiz = ? AND name = ?"
        value: str | None = self._db.value(query, self._quiz, name)
        return value

    def set(self, name: str, value: str) -> None:
        self._db.run("REPLACE INTO settings VALUES (?, ?, ?)", self._quiz, name, value)

    def keep(self, name: str, value: str) -> None:
        """For what can be worked out again. It needs no transaction, and is lost if need be."""
        self._db.keep("REPLACE INTO settings VALUES (?, ?, ?)", [(self._quiz, name, value)])
