"""A student, and the names that they go by."""

from msgspec import Struct


class Student(Struct, omit_defaults=True):
    """`identifiers` holds login, email, number, canvas (user ID) and moodle (participant)."""

    id: str
    name: str = ""
    identifiers: dict[str, str] = {}
    # Set on issue: the name of the student's folder, and the secret in their link.
    folder: str = ""
    token: str = ""
    dropped: bool = False


def numbered_students(count: int) -> list[Student]:
    return [Student(f"s{number:03d}") for number in range(1, count + 1)]
