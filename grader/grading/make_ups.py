"""A fresh paper for a student who may submit, but could have seen the keys of their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.grading.grades import standing
from grader.issuing.drawing import draw_again
from grader.issuing.handouts import outdate, rewrite_outdated
from grader.model.events import Reissue
from grader.model.student import Student
from grader.store.papers import Outdated
from grader.store.record import Record


@contextmanager
def reopening(record: Record, student: Student) -> Iterator[None]:
    """The transaction for a change that may open the quiz to a student again."""
    with record.writing():
        yield
        _reissue_if_exposed(record, student)
    rewrite_outdated(record)


def _reissue_if_exposed(record: Record, student: Student) -> None:
    current = standing(record, student)
    if current.needs_paper:
        number, reason = current.paper + 1, "The solutions of the last paper were released."
        record.papers.add(student.id, draw_again(record, student.id), number)
        record.ledger.add(Reissue(student=student.id, paper=number, reason=reason))
        outdate(record, student.id, Outdated.SHEET | Outdated.SOLUTION | Outdated.ANSWERS)
