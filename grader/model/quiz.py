"""What a quiz file says."""

from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from grader.exercise.bank import is_own
from grader.exercise.conventions import resolve_conventions
from grader.exercise.draw import Difficulty
from grader.exercise.model import FormName
from grader.exercise.variants import Request
from grader.marking.marks import Credit
from grader.model.rules import Rules
from grader.model.student import Student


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
    closed_book: bool = False
    form: FormName = "open"
    calculator: bool = True
    credit: Credit | None = None

    @property
    def names(self) -> list[str]:
        return self.pool or [self.exercise]


class Sitting(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Other times for some sections or students. Everyone else has the quiz's own."""

    name: str = ""
    opens: datetime | None = None
    due: datetime | None = None
    sections: list[str] = []
    students: list[str] = []


class Quiz(Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: str = ""
    title: str = ""
    preset: str = "cs540"
    opens: datetime | None = None
    due: datetime | None = None
    timezone: str = ""
    instructions: str = ""
    paper: Literal["a4", "letter"] = "a4"
    frames: str = ""
    conventions: dict[str, Any] = {}
    credit: Credit = Credit()
    policy: Rules = Rules()
    question: list[Question] = []
    sitting: list[Sitting] = []

    @property
    def slots(self) -> list[Question]:
        """The entry behind each numbered question of a sheet."""
        return [entry for entry in self.question for _ in range(entry.pick * entry.repeat)]

    @property
    def points(self) -> float:
        """Dropped parts included."""
        return round(sum(entry.points * entry.pick * entry.repeat for entry in self.question), 6)

    @property
    def own_files(self) -> list[str]:
        """The instructor's exercises and folder of frames, as named from the quiz file."""
        names = {name for entry in self.question for name in entry.names if is_own(name)}
        return [*sorted(names), self.frames] if self.frames else sorted(names)

    @property
    def sittings(self) -> list[Sitting]:
        """With the one at the quiz's own times, which has no name."""
        return [Sitting(opens=self.opens, due=self.due), *self.sitting]

    def sitting_of(self, student: Student) -> Sitting:
        """A sitting that names the student comes before one that names their section."""
        aliases = {alias.casefold() for alias in (student.id, *student.identifiers.values())}
        named = (s for s in self.sitting if not aliases.isdisjoint(map(str.casefold, s.students)))
        by_section = (s for s in self.sitting if student.is_in(s.sections))
        return next(named, None) or next(by_section, Sitting())

    @property
    def zone(self) -> tzinfo:
        """`timezone` is an IANA name, or an offset such as UTC+09:00."""
        if self.timezone.startswith(("UTC+", "UTC-")):
            offset = datetime.strptime(self.timezone, "UTC%z").tzinfo
            assert offset is not None
            return offset
        return ZoneInfo(self.timezone or "UTC")

    def localize(self, time: datetime) -> datetime:
        """`time` on the quiz's clock. One without an offset is taken to be on it already."""
        if not 1 < time.year < 9999:  # at the ends of the calendar, any offset could overflow
            return time.replace(tzinfo=UTC)
        return time.astimezone(self.zone) if time.tzinfo else time.replace(tzinfo=self.zone)

    def when(self, time: datetime) -> str:
        """`time` as every page and message shows it."""
        return f"{self.localize(time):%Y-%m-%d %H:%M} {self.timezone}"

    def request(self, entry: Question) -> Request:
        conventions = resolve_conventions(self.preset, self.conventions | entry.conventions)
        return Request(
            entry.difficulty,
            conventions,
            entry.givens,
            entry.decimals,
            entry.plain_numbers,
            entry.closed_book,
            entry.form,
            entry.calculator,
        )


def offset_name(time: datetime) -> str:
    """The zone of a time that has only an offset, such as UTC+09:00."""
    return timezone(time.utcoffset() or timedelta()).tzname(None)
