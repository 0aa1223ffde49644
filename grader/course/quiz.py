"""The quiz file."""

import tomllib
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from grader.course.files import decode, read_bytes
from grader.course.policy import Policy
from grader.errors import InputError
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

    def request(self, entry: Question) -> Request:
        conventions = resolve_conventions(self.preset, self.conventions | entry.conventions)
        return Request(
            entry.difficulty, conventions, entry.givens, entry.decimals, entry.plain_numbers
        )


def read_quiz(path: Path) -> Quiz:
    try:
        quiz = msgspec.convert(tomllib.loads(decode(read_bytes(path)) or ""), Quiz)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(str(error), path) from None
    quiz.id = quiz.id or path.stem
    quiz.title = quiz.title or quiz.id
    return quiz
