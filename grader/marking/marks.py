"""What marking produces, and the instructor's say in it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.answers.kinds import Entries

Status = Literal[
    "correct", "carried", "mistake", "wrong", "unreadable", "blank", "unmarked", "error"
]
Share = Annotated[float, Meta(ge=0, le=1)]


class Credit(Struct, frozen=True, forbid_unknown_fields=True):
    """The share of a part's points for a carried answer, and for a named mistake."""

    carried: Share = 1.0
    mistake: Share = 0.0
    entries: bool = True


class Mark(Struct):
    """The verdict on one part. `share` is the part of its points earned."""

    status: Status
    share: float = 0.0
    feedback: str = ""
    mistake: str | None = None
    # The answer as it was read, where it could be.
    entries: Entries | None = None
