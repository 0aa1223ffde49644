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
_UNFINISHED = 3
_SCHEMA = """
CREATE TABLE IF NOT EXISTS rounds (
    id TEXT UNIQUE NOT NULL, who TEXT NOT NULL, topic TEXT NOT NULL, difficulty TEXT NOT NULL,
    exercise TEXT NOT NULL, variant BLOB NOT NULL, missed INTEGER);
CREATE INDEX IF NOT EXISTS rounds_by_student ON rounds (who);
CREATE TABLE IF NOT EXISTS work (round TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


class Work(msgspec.Struct):
    """By label: the answers as they stand, and as they were when last checked."""

    typed: dict[str, str] = {}
    checked: dict[str, str] = {}
    shows_solution: bool = False


class Round(NamedTuple):
    id: str
    topic: str
    difficulty: str
    variant: Variant
    work: Work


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
            # Each exercise's last finished round stays, since progress is told from it.
            old = self.db.execute(
                "SELECT id FROM rounds WHERE who = :who AND rowid NOT IN (SELECT MAX(rowid)"
                " FROM rounds WHERE who = :who AND missed NOTNULL GROUP BY exercise)"
                " ORDER BY rowid DESC LIMIT -1 OFFSET :kept",
                {"who": self.who, "kept": _KEPT},
            ).fetchall()
            self.db.executemany("DELETE FROM rounds WHERE id = ?", old)
            self.db.executemany("DELETE FROM work WHERE round = ?", old)
        return name

    def find(self, name: str) -> Round | None:
        query = (
            "SELECT topic, difficulty, variant, IFNULL(data, '{}') FROM rounds"
            " LEFT JOIN work ON round = id WHERE id = ? AND who = ?"
        )
        for topic, difficulty, data, work in self.db.execute(query, (name, self.who)).fetchall():
            variant = msgspec.msgpack.decode(data, type=Variant)
            return Round(name, topic, difficulty, variant, msgspec.json.decode(work, type=Work))
        return None

    def store(self, current: Round) -> None:
        with self.db:
            row = current.id, msgspec.json.encode(current.work)
            self.db.execute("REPLACE INTO work VALUES (?, ?)", row)

    def note(self, name: str, missed: bool) -> None:
        """The first outcome stands, whatever is done in the round afterwards."""
        with self.db:
            query = "UPDATE rounds SET missed = ? WHERE id = ? AND missed ISNULL"
            self.db.execute(query, (missed, name))

    def unfinished(self) -> dict[str, str]:
        """The latest rounds that were begun and have no outcome: their exercises, by ID."""
        query = (
            "SELECT id, exercise FROM rounds JOIN work ON round = id"
            " WHERE who = ? AND missed ISNULL ORDER BY rounds.rowid DESC LIMIT ?"
        )
        return dict(self.db.execute(query, (self.who, _UNFINISHED)))

    def form_token(self) -> str:
        """For practice with no course. It is kept, so that an open page outlives a restart."""
        with self.db:
            statement = "INSERT OR IGNORE INTO settings VALUES ('form token', ?)"
            self.db.execute(statement, (secrets.token_hex(16),))
        query = "SELECT value FROM settings WHERE name = 'form token'"
        return str(self.db.execute(query).fetchone()[0])

    def history(self) -> dict[str, list[bool]]:
        """For each exercise tried, whether each of its last few rounds was missed."""
        query = (
            "SELECT exercise, missed FROM rounds WHERE who = ? AND missed NOTNULL ORDER BY rowid"
        )
        found = defaultdict(list)
        for exercise, missed in self.db.execute(query, (self.who,)):
            found[exercise].append(bool(missed))
        return {exercise: misses[-_RECENT:] for exercise, misses in found.items()}
