"""What a quiz file says under [policy]."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.answers.answer_file import question_of
from grader.marking.marks import Share

# Where marks show at once, unlimited attempts would let a student find the keys by trying.
ATTEMPTS_WITH_FEEDBACK = 3


class Rules(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """None means that the quiz does not say."""

    attempts: Annotated[int, Meta(ge=1)] | None = None
    counts: Literal["last", "best", "first"] = "last"
    # The share of the score lost for each day, or part of a day, after the deadline.
    late_penalty: Share | None = None
    # For how many days after the deadline work is still taken.
    late_days: Annotated[int, Meta(ge=0, le=365)] | None = None
    # What a student sees before release.
    feedback: Literal["none", "score", "full"] = "none"
    # Parts, such as "2b", and questions, such as "3", that count for nobody.
    drop: tuple[str, ...] = ()

    @property
    def attempt_limit(self) -> int | None:
        return self.attempts or (None if self.feedback == "none" else ATTEMPTS_WITH_FEEDBACK)

    def drops(self, label: str) -> bool:
        return label in self.drop or str(question_of(label)) in self.drop
