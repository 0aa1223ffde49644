"""Practice rounds, and how each went."""

import secrets
import sqlite3
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.exercise.model import Variant

_KEPT = 200
_RECENT = 3
_SCHEMA = """
CREATE TABLE IF NOT EXISTS rounds (
    id TEXT UNIQUE NOT NULL, who TEXT NOT NULL, topic TEXT NOT NULL, difficulty TEXT NOT NULL,
    exercise TEXT NOT NULL, variant BLOB NOT NULL, missed INTEGER);
CREATE INDEX IF NOT EXISTS rounds_by_student ON rounds (who);
"""


class Round(NamedTuple):
    id: str
    topic: str
    difficulty: str
    variant: Variant


class Rounds:
    """One student's latest rounds. They have their own file, apart from anything graded."""

    def __init__(self, path: Path, who: str) -> None:
        self.who = who
        self.db = sqlite3.connect(path, timeout=60)
        self.db.executescript(_SCHEMA)

    def close(self) -> None:
        self.db.close()

    def start(self, topic: str, difficulty: str, variant: Variant) -> str:
        name, data = secrets.token_hex(8), msgspec.msgpack.encode(variant)
        with self.db:
            self.db.execute(
                "INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, NULL)",
                (name, self.who, topic, difficulty, variant.exercise, data),
            )
            self.db.execute(
                "DELETE FROM rounds WHERE rowid IN"
                " (SELECT rowid FROM rounds WHERE who = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (self.who, _KEPT),
            )
        return name

    def find(self, name: str) -> Round | None:
        query = "SELECT topic, difficulty, variant FROM rounds WHERE id = ? AND who = ?"
        row = self.db.execute(query, (name, self.who)).fetchone()
        if row is None:
            return None
        return Round(name, row[0], row[1], msgspec.msgpack.decode(row[2], type=Variant))

    def note(self, name: str, missed: bool) -> None:
        """A round stays missed, even if it is put right afterwards."""
        with self.db:
            query = "UPDATE rounds SET missed = MAX(IFNULL(missed, 0), ?) WHERE id = ?"
            self.db.execute(query, (missed, name))

    def history(self) -> dict[str, list[bool]]:
        """For each exercise tried, whether each of its last few rounds was missed."""
        query = (
            "SELECT exercise, missed FROM rounds WHERE who = ? AND missed NOTNULL ORDER BY rowid"
        )
        found = defaultdict(list)
        for exercise, missed in self.db.execute(query, (self.who,)):
            found[exercise].append(bool(missed))
        return {exercise: misses[-_RECENT:] for exercise, misses in found.items()}
