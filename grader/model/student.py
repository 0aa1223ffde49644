"""A student, and the names that they go by."""

from msgspec import Struct


class Student(Struct, omit_defaults=True):
    """`identifiers` holds login, email, number, canvas (user ID) and moodle (participant)."""

    id: str
    name: str = ""
    identifiers: dict[str, str] = {}
    # The name of the student's folder, set on enrolment.
    folder: str = ""
    dropped: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


def numbered_students(count: int) -> list[Student]:
    return [Student(f"s{number:03d}") for number in range(1, count + 1)]
