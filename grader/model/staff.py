"""A named instructor or teaching assistant."""

from typing import Literal

from msgspec import Struct

StaffRole = Literal["instructor", "ta"]


class Staff(Struct):
    """Only an instructor may release, change keys or manage staff."""

    id: str
    name: str
    role: StaffRole


# Holds the link that `grader links --instructor` prints.
OWNER = Staff("instructor", "Instructor", "instructor")
