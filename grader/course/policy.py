"""Deadlines, attempts and what students may see."""

from string import ascii_lowercase
from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.marking.marks import Share


class Policy(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    # None is no limit.
    attempts: Annotated[int, Meta(ge=1)] | None = None
    counts: Literal["last", "best", "first"] = "last"
    # The share of the score lost for each day, or part of a day, after the deadline.
    late_penalty: Share = 0.0
    # For how many days after the deadline the server still takes work.
    late_days: Annotated[int, Meta(ge=0, le=365)] = 0
    # What a student sees on the web before release.
    feedback: Literal["none", "score", "full"] = "none"
    # Parts, such as "2b", and questions, such as "3", that count for nobody.
    drop: tuple[str, ...] = ()

    def drops(self, label: str) -> bool:
        return label in self.drop or label.rstrip(ascii_lowercase) in self.drop
