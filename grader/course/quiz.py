"""What a quiz file says."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct

from grader.course.policy import Policy
from grader.exercise.bank import is_own
from grader.exercise.conventions import resolve_conventions
from grader.exercise.draw import Difficulty
from grader.exercise.variants import Request
from grader.marking.marks import Credit


class Question(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One exercise, `repeat` times over; or `pick` different ones from a `pool`."""

    exercise: str = ""
    pool: list[str] = []
    pick: Annotated[int, Meta(ge=1, le=100)] = 1
    repeat: Annotated[int, Meta(ge=1, le=100)] = 1
    points: Annotated[float, Meta(ge=0, le=10_000)] = 1
    difficulty: Difficulty = "medium"
    givens: dict[str, Any] = {}
    conventions: dict[str, Any] = {}
    decimals: Annotated[int, Meta(ge=0, le=9)] | None = None
    plain_numbers: bool = False
    credit: Credit | None = None

    @property
    def names(self) -> list[str]:
        return self.pool or [self.exercise]


class Quiz(Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: str = ""
    title: str = ""
    preset: str = "cs540"
    due: datetime | None = None
    timezone: str = ""
    instructions: str = ""
    paper: Literal["a4", "letter"] = "a4"
    frames: str = ""
    conventions: dict[str, Any] = {}
    credit: Credit = Credit()
    policy: Policy = msgspec.field(default_factory=Policy)
    question: list[Question] = []

    @property
    def slots(self) -> list[Question]:
        """The entry behind each numbered question of a sheet."""
        return [entry for entry in self.question for _ in range(entry.pick * entry.repeat)]

    @property
    def own_files(self) -> list[str]:
        """The instructor's exercises and folder of frames, as named from the quiz file."""
        names = {name for entry in self.question for name in entry.names if is_own(name)}
        return sorted(names) + [self.frames] * bool(self.frames)

    def localize(self, time: datetime) -> datetime:
        """`time` on the quiz's clock. One without an offset is taken to be on it already."""
        zone = ZoneInfo(self.timezone) if self.timezone else self.due and self.due.tzinfo
        return time.astimezone(zone or UTC) if time.tzinfo else time.replace(tzinfo=zone or UTC)

    def request(self, entry: Question) -> Request:
        conventions = resolve_conventions(self.preset, self.conventions | entry.conventions)
        return Request(
            entry.difficulty, conventions, entry.givens, entry.decimals, entry.plain_numbers
        )
