"""The connection to a record: opening it, transactions, and working on a copy."""

import os
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grader.errors import InputError
from grader.files.writing import write_file
from grader.store import layout
from grader.store.schema import FORMAT, TABLES

StoreError = sqlite3.Error

# SQLite's own wait for a lock sleeps in growing steps, so our threads queue here instead.
_WRITER = threading.RLock()


class Database:
    """One per thread. An older format is read from a migrated copy, until the first write."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self.path = folder, folder / layout.RECORD
        # Whether the connection is to a copy, and whether that takes writes in the record's place.
        self.is_copy = self.is_rehearsal = False
        if not create and not self.path.is_file():
            raise InputError("No quiz was issued here. Give the --out folder of generate.", folder)
        try:
            self._connect(self.path)
            if self.path.is_file() and not self.is_writable:
                self._bypass_log()
            self._open(create)
        except sqlite3.Error as error:
            raise InputError(f"Cannot open it ({error}). {remedy(error)}", self.path) from None

    def _connect(self, place: Path | str) -> None:
        self.connection = sqlite3.connect(place, 60, isolation_level=None, check_same_thread=False)
        self.close = weakref.finalize(self, self.connection.close)

    def _bypass_log(self) -> None:
        """A record that a crash left with a write-ahead log cannot be read without writing."""
        try:
            self.value("PRAGMA user_version")
        except sqlite3.OperationalError:
            self.close()
            with TemporaryDirectory() as scratch:
                for file in self.path.parent.glob(f"{self.path.name}*"):
                    shutil.copyfile(file, Path(scratch, file.name))
                self._connect(Path(scratch, self.path.name))
                self._move_to_copy()

    def _open(self, create: bool) -> None:
        version = self.value("PRAGMA user_version")
        if version == FORMAT:
            return
        if version > FORMAT:
            reason = f"The record has format {version}, and this version reads up to {FORMAT}."
            raise InputError(f"{reason} Upgrade ml-grader.", self.path)
        if version:
            self._move_to_copy()
            self._migrate()
        elif layout.has_sheets(self.folder):
            # A new record would draw other keys for the sheets that students already hold.
            raise InputError("It is empty, but sheets were issued. Restore a backup.", self.path)
        elif create:
            with self._transaction():
                for statement in TABLES:
                    self.run(statement)
        else:
            raise InputError("Issuing was interrupted. Run generate again.", self.folder)

    @property
    def is_writable(self) -> bool:
        """Permissions are heeded even for the superuser, whom the system would not stop."""
        places = (self.path, self.path.parent)
        return all(os.access(place, os.W_OK) and place.stat().st_mode & 0o222 for place in places)

    @property
    def is_settled(self) -> bool:
        """Whether what is read is what is on the disk for good, so that files may follow it."""
        return not self.is_copy and not self.connection.in_transaction and self.is_writable

    def rehearse(self) -> None:
        """From here on, writes go to a copy that is gone when it is closed."""
        if not self.is_copy:
            self._move_to_copy()
        self.is_rehearsal = True

    def _move_to_copy(self) -> None:
        original, close = self.connection, self.close
        self._connect("")
        original.backup(self.connection)
        close()
        self.is_copy = True

    def _migrate(self) -> None:
        from grader.store.format_1 import migrate

        with self._transaction():
            if self.value("PRAGMA user_version") == FORMAT:  # another command was quicker
                return
            if not self.is_copy:
                with closing(sqlite3.connect(self.path)) as reader:
                    write_file(self.path.with_name("record.format-1.sqlite"), snapshot(reader))
            migrate(self)

    @contextmanager
    def writing(self, sync: bool = True) -> Iterator[None]:
        """A transaction, in which nothing read goes stale. With `sync` it outlives a power cut."""
        if not self.is_rehearsal and not self.connection.in_transaction:
            if not self.is_writable:
                raise InputError("The record is read-only. Allow writing to it.", self.path)
            if self.is_copy:
                self.close()
                self._connect(self.path)
                self.is_copy = False
                self._migrate()
        with self._transaction(sync):
            yield

    @contextmanager
    def _transaction(self, sync: bool = True) -> Iterator[None]:
        if self.connection.in_transaction:
            yield
            return
        with _WRITER, self.connection:
            self.run(f"PRAGMA synchronous = {'EXTRA' if sync else 'NORMAL'}")
            self.run("BEGIN IMMEDIATE")
            yield

    def keep(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        """Stores what can be worked out again, if that is possible and needs no migration."""
        if rows and (self.is_copy or self.is_writable):
            with suppress(sqlite3.OperationalError), self._transaction(sync=False):
                self.run_many(statement, rows)

    @contextmanager
    def serving(self) -> Iterator[bool]:
        """Lets readers go on during writes, and leaves the record as one file again afterwards.

        Yields whether the last server stopped without doing so.
        """
        with self.writing():
            pass
        crashed = self.value("PRAGMA journal_mode") == "wal"
        self.run("PRAGMA journal_mode = WAL")
        self.value("PRAGMA user_version")  # holds the log open, so no request pays for closing it
        try:
            yield crashed
        finally:
            with suppress(sqlite3.OperationalError):  # another command has it open; nothing is lost
                self.run("PRAGMA busy_timeout = 1000")
                self.run("PRAGMA journal_mode = DELETE")

    def run(self, statement: str, *values: object) -> int:
        """Returns the ID of the row that it inserts."""
        return self.connection.execute(statement, values).lastrowid or 0

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self.connection.executemany(statement, rows)

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)


def snapshot(source: sqlite3.Connection, *statements: str) -> bytes:
    """A whole database as one file, even while it is being written, changed by `statements`."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        source.backup(copy)
        for statement in statements:
            copy.execute(statement)
        image = bytearray(copy.serialize())
    image[18:20] = b"\1\1"  # the header's flags for "no write-ahead log"
    return bytes(image)


def remedy(error: sqlite3.Error) -> str:
    """Only damage calls for a backup: restoring one after a passing fault would lose work."""
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return "Restore a backup."
    return "Check its permissions, the disk's free space and the limit on open files."
