"""What a course file says."""

from typing import Annotated, Any

from msgspec import Meta, Struct


class Group(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """In the file, `quizzes` are paths. In the record, they are IDs."""

    name: str = ""
    weight: Annotated[float, Meta(ge=0, le=10_000)] = 1
    drop_lowest: Annotated[int, Meta(ge=0, le=100)] = 0
    quizzes: list[str] = []


class Course(Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: str = ""
    title: str = ""
    roster: str = ""
    # Such as "{login}@example.edu", for students who have no address on the roster.
    email: str = ""
    group: list[Group] = []
    # Each quiz's defaults, which are checked with the quiz.
    timezone: str = ""
    preset: str = ""
    paper: str = ""
    conventions: dict[str, Any] = {}
    credit: dict[str, Any] = {}
    policy: dict[str, Any] = {}

    @property
    def defaults(self) -> dict[str, Any]:
        names = ("timezone", "preset", "paper", "conventions", "credit", "policy")
        return {name: getattr(self, name) for name in names if getattr(self, name)}
