"""A student's submissions and draft, each marked as if it alone counted."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.grading.marker import PaperMarker
from grader.model.events import Submission
from grader.model.grade import Attempt, PartGrade
from grader.model.student import Student
from grader.policy.scoring import scored
from grader.store.record import Record

MOST_COLUMNS = 6


class Column(NamedTuple):
    """`submission` is None for the draft. `score` is before any penalty for lateness."""

    submission: Submission | None
    paper: int
    parts: dict[str, PartGrade]
    score: float


class Comparison(NamedTuple):
    """`key_of` is by label, and empty where the columns answer different papers."""

    columns: list[Column]
    labels: list[str]
    key_of: dict[str, str]
    differing: set[str]


def column_of(
    record: Record, student: Student, submission: Submission, paper: int | None = None
) -> Column:
    attempt = Attempt(paper or submission.paper, dict(submission.answers), submission.rivals)
    attempt.submissions, attempt.score = (submission.id,), submission.score
    return _marked(record, student, submission, attempt)


def draft_column(record: Record, student: Student) -> Column | None:
    """What the student has typed, unless they have handed just that in."""
    history = record.history(student.id)
    typed = record.drafts.of(student.id, history.paper)
    sent = [s.filled for s in history.of(Submission) if s.paper == history.paper]
    if not typed or typed in sent or typed == history.kept(history.paper):
        return None
    return _marked(record, student, None, Attempt(history.paper, typed))


def compare(record: Record, student: Student, columns: Sequence[Column]) -> Comparison:
    labels = list(dict.fromkeys(label for column in columns for label in column.parts))
    papers, keys = {column.paper for column in columns}, {}
    if len(papers) == 1:
        parts = PaperMarker(record, student.id).parts(*papers)
        keys = {label: item.part.answer for label, item in parts.items()}
    differing = {
        label
        for label in labels
        if len({c.parts[label].typed.strip() for c in columns if label in c.parts}) > 1
    }
    return Comparison(list(columns), labels, keys, differing)


def _marked(
    record: Record, student: Student, submission: Submission | None, attempt: Attempt
) -> Column:
    marker = PaperMarker(record, student.id)
    result = scored(record.history(student.id), attempt, marker)
    if submission:
        record.marks.keep(marker.unstored)
    return Column(submission, attempt.paper, {p.label: p for p in result.parts}, result.score)
