"""A list that waits on the disk, so that a large class takes little memory."""

import sqlite3
import weakref
from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

T = TypeVar("T")


class Spool(Generic[T]):
    """Its file has no name, so nothing is left behind."""

    def __init__(self, kind: type[T]) -> None:
        self._decoder = msgspec.msgpack.Decoder(kind)
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE items (data BLOB)")
        weakref.finalize(self, self._db.close)

    def append(self, item: T) -> None:
        self._db.execute("INSERT INTO items VALUES (?)", (msgspec.msgpack.encode(item),))

    def __iter__(self) -> Iterator[T]:
        for (data,) in self._db.execute("SELECT data FROM items ORDER BY rowid"):
            yield self._decoder.decode(data)
