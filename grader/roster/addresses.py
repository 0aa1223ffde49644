"""E-mail addresses for a roster that has none."""

import re

from msgspec.structs import replace

from grader.errors import InputError
from grader.model.student import Student

_FIELD = re.compile(r"\{(\w*)\}")
_KNOWN = ("login", "number", "id")


def check_pattern(pattern: str) -> None:
    fields = _FIELD.findall(pattern)
    if "@" not in pattern or not fields or not set(fields) <= set(_KNOWN):
        raise InputError('Write email as "{login}@example.edu", with {login}, {number} or {id}.')


def with_address(student: Student, pattern: str) -> Student:
    """One who has an address, or lacks what the pattern needs, stays as they are."""
    known = {"id": student.id} | student.identifiers
    needed = _FIELD.findall(pattern)
    if student.email or not needed or not known.keys() >= set(needed):
        return student
    # Some institutions' logins are addresses already.
    whole = next((known[name] for name in needed if "@" in known[name]), None)
    address = whole or _FIELD.sub(lambda field: known[field[1]], pattern)
    return replace(student, identifiers=student.identifiers | {"email": address})
