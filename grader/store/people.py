"""The course's students, and the private links of students and staff."""

import secrets
from typing import Literal

import msgspec

from grader.answers.spelling import fold
from grader.errors import InputError, suggest
from grader.model.student import Student
from grader.store.database import Database

# As in a link's path: /s/ for a student, and /i/ for staff.
Role = Literal["s", "i"]
INSTRUCTOR = "instructor"

_STUDENT = msgspec.json.Decoder(Student)


class People:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Student]:
        """In the order of enrolment, dropped ones included."""
        return self._found("SELECT data FROM students ORDER BY rowid")

    def with_id(self, student: str) -> Student:
        return self._found("SELECT data FROM students WHERE id = ?", student)[0]

    def matching(self, alias: str) -> list[Student]:
        """Everyone who has `alias` as an ID, login, e-mail or number, in any case."""
        query = "SELECT data FROM aliases JOIN students ON id = student WHERE alias = ?"
        found = self._found(query, alias.strip().casefold())
        if not found and (plain := fold(alias).strip(" \"'")) != alias:  # typed full-width
            return self.matching(plain)
        return [student for student in found if student.id == alias.strip()] or found

    def find(self, alias: Student | str) -> Student:
        if isinstance(alias, Student):
            return alias
        found = self.matching(alias)
        if len(found) != 1:
            remedy = suggest(alias, [student.id for student in found or self.all()])
            who = f"{len(found)} students" if found else "no student"
            raise InputError(f"{alias} matches {who} of this quiz; {remedy}")
        return found[0]

    def store(self, student: Student) -> None:
        self._db.run(
            "INSERT INTO students VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data",
            student.id,
            msgspec.json.encode(student),
        )
        aliases = {student.id, *student.identifiers.values()}
        rows = [(alias.casefold(), student.id) for alias in aliases]
        self._db.run_many("INSERT OR IGNORE INTO aliases VALUES (?, ?)", rows)

    def _found(self, query: str, *values: str) -> list[Student]:
        return [_STUDENT.decode(data) for data in self._db.column(query, *values)]


class Links:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, role: Role, person: str) -> str | None:
        """The path of a person's link."""
        query = "SELECT token FROM links WHERE role = ? AND person = ? ORDER BY rowid LIMIT 1"
        token = self._db.value(query, role, person)
        return None if token is None else f"/{role}/{token}"

    def holder(self, role: Role, token: str) -> str | None:
        query = "SELECT person FROM links WHERE token = ? AND role = ?"
        person: str | None = self._db.value(query, token, role)
        return person

    def renew(self, role: Role, person: str) -> str:
        """Ends the person's links, and returns the path of a new one."""
        token = secrets.token_urlsafe(24 if role == "s" else 32)
        self._db.run("DELETE FROM links WHERE role = ? AND person = ?", role, person)
        self._db.run("INSERT INTO links VALUES (?, ?, ?, NULL)", token, role, person)
        return f"/{role}/{token}"
