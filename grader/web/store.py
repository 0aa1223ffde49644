"""What the server keeps in the record: submissions, drafts and the secrets in links."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import NamedTuple

import msgspec

from grader.course.record import Record
from grader.course.students import Student
from grader.errors import InputError

_INSTRUCTOR = "instructor_link"
# SQLite's own wait for a lock sleeps in growing steps, so our threads queue here instead.
_WRITER = threading.Lock()


class Submission(NamedTuple):
    number: int
    receipt: str
    time: datetime
    answers: dict[str, str]


@contextmanager
def write_ahead(record: Record) -> Iterator[bool]:
    """Lets readers go on during writes, and leaves the record as one file again afterwards.

    Yields whether the last server stopped without doing so.
    """
    try:
        crashed = record.db.execute("PRAGMA journal_mode").fetchone()[0] == "wal"
        record.db.execute("PRAGMA journal_mode = WAL")
        record.setting("quiz")  # holds the log open, so that no request pays for closing it
    except sqlite3.Error as error:
        raise InputError(f"The server must be able to write here ({error}).", record.path) from None
    try:
        yield crashed
    finally:
        with suppress(sqlite3.OperationalError):  # another command has it open; nothing is lost
            record.db.execute("PRAGMA busy_timeout = 1000")
            record.db.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def writing(record: Record, sync: bool = True) -> Iterator[None]:
    """One transaction, in which nothing read can go stale. With `sync` it outlives a power cut."""
    with _WRITER, record.db:
        record.db.execute(f"PRAGMA synchronous = {'EXTRA' if sync else 'NORMAL'}")
        record.db.execute("BEGIN IMMEDIATE")
        yield


def student_with(record: Record, token: str) -> Student | None:
    row = record.db.execute("SELECT data FROM students WHERE token = ?", (token,)).fetchone()
    student = row and msgspec.json.decode(row[0], type=Student)
    return student if student and not student.dropped else None


def renew_link(record: Record, student: Student) -> None:
    student.token = secrets.token_urlsafe(24)
    record.store_student(student)


def instructor_secret(record: Record) -> str | None:
    return record.setting(_INSTRUCTOR)


def renew_instructor_secret(record: Record) -> str:
    secret = secrets.token_urlsafe(32)
    record.store_setting(_INSTRUCTOR, secret)
    return secret


def submissions(record: Record, student: str) -> list[Submission]:
    """Oldest first."""
    query = "SELECT nonce, time, answers FROM submissions WHERE student = ? ORDER BY id"
    return [
        Submission(number, receipt, datetime.fromisoformat(time), msgspec.json.decode(answers))
        for number, (receipt, time, answers) in enumerate(record.db.execute(query, (student,)), 1)
    ]


def submission_counts(record: Record) -> dict[str, tuple[int, datetime]]:
    """How often each student has submitted, and when they last did."""
    query = "SELECT student, COUNT(*), MAX(time) FROM submissions GROUP BY student"
    rows = record.db.execute(query).fetchall()
    return {student: (count, datetime.fromisoformat(time)) for student, count, time in rows}


def add_submission(record: Record, student: str, answers: Mapping[str, str], time: datetime) -> str:
    """Returns the receipt's code."""
    receipt = secrets.token_hex(6)
    record.db.execute(
        "INSERT INTO submissions (student, time, answers, nonce) VALUES (?, ?, ?, ?)",
        (student, time.isoformat(), msgspec.json.encode(answers), receipt),
    )
    return receipt


def draft(record: Record, student: str) -> dict[str, str]:
    row = record.db.execute("SELECT answers FROM drafts WHERE student = ?", (student,)).fetchone()
    return msgspec.json.decode(row[0], type=dict[str, str]) if row else {}


def store_draft(record: Record, student: str, fields: Mapping[str, str]) -> None:
    record.db.execute("REPLACE INTO drafts VALUES (?, ?)", (student, msgspec.json.encode(fields)))
