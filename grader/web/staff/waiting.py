"""What waits for staff, read from the summaries so that nobody is graded for a list."""

from collections.abc import Mapping
from typing import NamedTuple

from grader.grading.review import review
from grader.grading.summaries import summaries
from grader.model.grade import Summary
from grader.store.record import Record


class Waiting(NamedTuple):
    """The cases of one student in one quiz; or, with no student, one `submission` of nobody's."""

    quiz: str
    student: str
    submission: int | None
    kinds: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.quiz}/{self.submission or ''}/{self.student}"


def waiting_in(record: Record, briefs: Mapping[str, Summary] | None = None) -> list[Waiting]:
    quiz = record.quiz.id
    briefs = summaries(record) if briefs is None else briefs
    items = [
        Waiting(quiz, student, None, (*brief.held, *["appeal"] * brief.appeals))
        for student, brief in briefs.items()
        if brief.held or brief.appeals
    ]
    ownerless = review(record, grades=())
    return items + [Waiting(quiz, "", c.hold.submission, (c.hold.kind,)) for c in ownerless]
