"""One student's paper: what every format is written from."""

from dataclasses import dataclass, field
from pathlib import Path

from grader.marking.marks import Mark
from grader.render.question import QuestionText


@dataclass(frozen=True)
class Heading:
    """What all papers of a quiz share. `frames` is a folder of the course's own page frames."""

    quiz: str
    title: str
    instructions: str = ""
    due: str = ""
    size: str = "a4"
    frames: Path | None = None


@dataclass
class Marked:
    typed: str
    mark: Mark
    score: float
    # Why staff set the score, if they did.
    override: str = ""


@dataclass
class Paper:
    """`points` and `marks` are by label, such as 1a. Only marked feedback has `marks`."""

    heading: Heading
    student: str
    name: str
    questions: list[QuestionText]
    points: dict[str, float]
    marks: dict[str, Marked] = field(default_factory=dict)
    score: float | None = None
    notes: list[str] = field(default_factory=list)
    # The numbers of the questions whose solutions a released view still leaves out.
    withheld: set[int] = field(default_factory=set)
