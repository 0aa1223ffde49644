"""Which submissions each named file held, so that naming it again adds only what is new."""

from typing import NamedTuple

from grader.store.database import Database


class Origin(NamedTuple):
    file: str
    digest: bytes
    submission: int
    student: str


class Origins:
    def __init__(self, db: Database, quiz: str) -> None:
        self._db, self._quiz = db, quiz

    def within(self, path: str) -> list[Origin]:
        """Those of a file, or of every file in a folder."""
        query = (
            "SELECT file, digest, submission, student FROM origins"
            " WHERE quiz = ? AND file >= ? AND file < ? || '0'"  # 0 follows / in ASCII
        )
        found = map(Origin._make, self._db.rows(query, self._quiz, path, path))
        return [origin for origin in found if f"{origin.file}/".startswith(f"{path}/")]

    def is_empty(self) -> bool:
        return not self._db.value("SELECT 1 FROM origins WHERE quiz = ? LIMIT 1", self._quiz)

    def files_with(self, digest: bytes) -> list[str]:
        query = (
            "SELECT file FROM origins INDEXED BY origins_by_digest WHERE quiz = ? AND digest = ?"
        )
        return self._db.column(query, self._quiz, digest)

    def submission_with(self, digest: bytes) -> int | None:
        """The stored submission with this content, unless it was replaced."""
        query = (
            "SELECT submission FROM origins INDEXED BY origins_by_digest"
            " WHERE quiz = ? AND digest = ? AND NOT replaced"
        )
        found: int | None = self._db.value(query, self._quiz, digest)
        return found

    def add(self, origin: Origin) -> None:
        self._db.run("REPLACE INTO origins VALUES (?, ?, ?, ?, ?, 0)", self._quiz, *origin)

    def remove(self, origin: Origin) -> None:
        statement = "DELETE FROM origins WHERE quiz = ? AND file = ? AND digest = ?"
        self._db.run(statement, self._quiz, origin.file, origin.digest)

    def note_replaced(self, origin: Origin) -> None:
        statement = "UPDATE origins SET replaced = 1 WHERE quiz = ? AND digest = ?"
        self._db.run(statement, self._quiz, origin.digest)
