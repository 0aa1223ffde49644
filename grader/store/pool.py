"""Keeps connections open between a server's requests, which saves reading the schema in each."""

from contextlib import suppress
from pathlib import Path

from grader.store import layout
from grader.store.database import Database


class Pool:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Each with the file that it was opened on.
        self._idle: list[tuple[Database, tuple[int, int] | None]] = []
        self._lent: dict[Database, tuple[int, int] | None] = {}

    def take(self) -> Database:
        """A record that was moved, deleted or replaced meanwhile is never read again."""
        file = self._file()
        with suppress(IndexError):  # none is left
            while True:
                db, opened_on = self._idle.pop()
                if opened_on == file:
                    self._lent[db] = file
                    return db
                db.close()
        db = Database(self._folder)
        self._lent[db] = file
        return db

    def put_back(self, db: Database) -> None:
        file = self._lent.pop(db)
        if db.is_copy or db.connection.in_transaction:
            db.close()
        else:
            self._idle.append((db, file))

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()

    def _file(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = (self._folder / layout.RECORD).stat()
            return status.st_ino, status.st_mode
        return None
