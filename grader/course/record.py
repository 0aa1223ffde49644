"""The stored record of an issued quiz: one SQLite file."""

import sqlite3
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct

from grader.answers.spelling import fold
from grader.course.quiz import Quiz
from grader.course.students import Student
from grader.errors import InputError, suggest
from grader.exercise.bank import load_exercise
from grader.exercise.model import Exercise, Variant

FORMAT = 1
WEB = "web submission"
SHEETS, SOLUTIONS = "students", "instructor/solutions"

_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE students (id TEXT PRIMARY KEY, token TEXT UNIQUE NOT NULL, data BLOB NOT NULL);
CREATE TABLE aliases (alias TEXT, student TEXT, PRIMARY KEY (alias, student)) WITHOUT ROWID;
CREATE TABLE variants (student TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, time TEXT NOT NULL, answers BLOB NOT NULL,
    nonce TEXT NOT NULL, UNIQUE (student, nonce));
CREATE TABLE drafts (student TEXT PRIMARY KEY, answers BLOB NOT NULL);
CREATE TABLE overrides (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, label TEXT NOT NULL, score REAL,
    reason TEXT NOT NULL, time TEXT NOT NULL);
CREATE TABLE extensions (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, due TEXT NOT NULL, reason TEXT NOT NULL,
    time TEXT NOT NULL);
CREATE INDEX overrides_by_student ON overrides (student);
CREATE INDEX extensions_by_student ON extensions (student);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_VARIANTS = msgspec.msgpack.Decoder(list[Variant])
_STUDENT = msgspec.json.Decoder(Student)


class Attempt(Struct):
    """One set of answers, by label, from the web or a file. `lines` are the file's, by label.

    `time` is set only where a server or a form vouches for it.
    """

    student: str
    answers: dict[str, str]
    source: str
    time: datetime | None = None
    lines: dict[str, int] = {}
    # Where a label has a second, different answer, such as "line 9".
    rivals: dict[str, str] = {}
    # The LMS calls it late, without saying by how much.
    late: bool = False
    # Why the file cannot be marked at all.
    problem: str = ""
    notes: list[str] = []


def check_not_handed_out(path: Path, option: str = "--out") -> None:
    """Keys and marks must not land in the students' folder of any quiz."""
    place = path.resolve()
    for folder in (place, *place.parents):
        if folder.name == SHEETS and (folder.parent / "instructor/record.sqlite").exists():
            reason = "This folder is handed to students."
            raise InputError(f"{reason} Give {option} another place.", path)


class Record:
    """DIR/instructor/record.sqlite. Write inside `with record.db:`. One per thread."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder = folder
        self._exercises: dict[str, Exercise[Any]] = {}
        self.path = folder / "instructor" / "record.sqlite"
        if not create and not self.path.is_file():
            raise InputError("No quiz was issued here. Give the --out folder of generate.", folder)
        try:
            self.db = sqlite3.connect(self.path, timeout=60)
            version = self.db.execute("PRAGMA user_version").fetchone()[0]
            if not version and any(folder.glob(f"{SHEETS}/*/answers.txt")):
                # A new record would draw other keys for the sheets that students already hold.
                raise InputError(
                    "It is empty, but sheets were issued. Restore a backup.", self.path
                )
            if create and not version:
                self.db.executescript(_SCHEMA)
            elif version != FORMAT:
                reason = f"The record has format {version}, and this version reads {FORMAT}."
                raise InputError(f"{reason} Upgrade ml-grader, or rerun generate.", self.path)
        except sqlite3.Error as error:
            raise InputError(f"Cannot open it ({error}). Restore a backup.", self.path) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def setting(self, name: str) -> str | None:
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return None if row is None else str(row[0])

    def store_setting(self, name: str, value: str) -> None:
        self.db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))

    @cached_property
    def quiz(self) -> Quiz:
        stored = self.setting("quiz")
        if stored is None:
            raise InputError("Issuing was interrupted. Run generate again.", self.folder)
        return msgspec.json.decode(stored, type=Quiz)

    @property
    def quiz_file(self) -> Path:
        """Where generate last read the quiz."""
        return self.folder / (self.setting("course") or ".") / (self.setting("file") or "")

    @cached_property
    def course(self) -> Path:
        """Where the instructor's own files are: by the quiz file, or else the record's copy."""
        source = (self.folder / (self.setting("course") or ".")).resolve()
        present = all((source / name).exists() for name in self.quiz.own_files)
        return source if present else self.course_copy

    @property
    def course_copy(self) -> Path:
        """Deep enough under instructor/course that names such as ../x.py stay inside."""
        depth = max((Path(name).parts.count("..") for name in self.quiz.own_files), default=0)
        return self.path.parent.joinpath("course", *["_"] * depth).resolve()

    @cached_property
    def first_variants(self) -> list[Variant]:
        """Some student's questions, to stand for a sheet of this quiz."""
        row = self.db.execute("SELECT data FROM variants LIMIT 1").fetchone()
        if row is None:
            raise InputError("Issuing was interrupted. Run generate again.", self.folder)
        return _VARIANTS.decode(row[0])

    def as_issued(self) -> Self:
        """This record with its own copy of the instructor's exercises, which made its keys."""
        earlier = copy(self)
        if all((self.course_copy / name).exists() for name in self.quiz.own_files):
            earlier.course, earlier._exercises = self.course_copy, {}
        return earlier

    def exercise(self, name: str) -> Exercise[Any]:
        if name not in self._exercises:
            self._exercises[name] = load_exercise(name, self.course)
        return self._exercises[name]

    def students(self) -> list[Student]:
        """In the order of issue, dropped ones included."""
        rows = self.db.execute("SELECT data FROM students ORDER BY rowid")
        return [_STUDENT.decode(data) for (data,) in rows]

    def is_empty(self) -> bool:
        return self.db.execute("SELECT 1 FROM students LIMIT 1").fetchone() is None

    def matching(self, alias: str) -> list[Student]:
        """Everyone who has `alias` as an ID, login, e-mail or number, in any case."""
        rows = self.db.execute(
            "SELECT data FROM aliases JOIN students ON id = student WHERE alias = ?",
            (alias.strip().casefold(),),
        )
        found = [_STUDENT.decode(data) for (data,) in rows]
        if not found and (plain := fold(alias).strip(" \"'")) != alias:  # typed full-width
            return self.matching(plain)
        return [student for student in found if student.id == alias.strip()] or found

    def student(self, alias: str) -> Student:
        found = self.matching(alias)
        if len(found) != 1:
            remedy = suggest(alias, [student.id for student in found or self.students()])
            who = f"{len(found)} students" if found else "no student"
            raise InputError(f"{alias} matches {who} of this quiz; {remedy}")
        return found[0]

    def store_student(self, student: Student) -> None:
        self.db.execute(
            "INSERT INTO students VALUES (?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET token = excluded.token, data = excluded.data",
            (student.id, student.token, msgspec.json.encode(student)),
        )
        aliases = {student.id, *student.identifiers.values()}
        rows = [(alias.casefold(), student.id) for alias in aliases]
        self.db.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?)", rows)

    def variants(self, student: str) -> list[Variant]:
        row = self.db.execute("SELECT data FROM variants WHERE student = ?", (student,)).fetchone()
        return _VARIANTS.decode(row[0])

    def store_variants(self, student: str, variants: Sequence[Variant]) -> None:
        data = msgspec.msgpack.encode(variants)
        self.db.execute(
            "INSERT INTO variants VALUES (?, ?)"
            " ON CONFLICT (student) DO UPDATE SET data = excluded.data",
            (student, data),
        )

    def attempts(self, student: str | None = None) -> Iterable[Attempt]:
        """What was submitted on the web, oldest first."""
        where, values = ("", ()) if student is None else ("WHERE student = ?", (student,))
        query = f"SELECT id, student, time, answers FROM submissions {where} ORDER BY id"
        for number, who, time, answers in self.db.execute(query, values).fetchall():
            when = datetime.fromisoformat(time)
            yield Attempt(who, msgspec.json.decode(answers), f"{WEB} {number}", when)

    def active(self) -> set[str]:
        """The students who have a web submission or an override."""
        query = "SELECT student FROM submissions UNION SELECT student FROM overrides"
        return {student for (student,) in self.db.execute(query)}

    def overrides(self, student: str) -> dict[str, tuple[float, str]]:
        """The score and reason now in force, by label. The label "" is the whole quiz."""
        query = "SELECT label, score, reason FROM overrides WHERE student = ? ORDER BY id"
        latest = {label: (x, why) for label, x, why in self.db.execute(query, (student,))}
        return {label: entry for label, entry in latest.items() if entry[0] is not None}

    def extension(self, student: str) -> datetime | None:
        query = "SELECT due FROM extensions WHERE student = ? ORDER BY id DESC LIMIT 1"
        row = self.db.execute(query, (student,)).fetchone()
        return None if row is None else datetime.fromisoformat(row[0])
