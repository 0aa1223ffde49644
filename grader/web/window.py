"""Whether a student may submit now, and what they may see."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from grader.course.adjust import deadline, is_released
from grader.course.record import Record
from grader.course.students import Student

# Where the quiz sets no limit, this keeps one link from filling the disk.
MAX_ATTEMPTS = 200


@dataclass(frozen=True)
class Window:
    """`closed` says why no more work is taken. It is empty while work is."""

    due: datetime | None
    late: bool
    closed: str
    shows: Literal["none", "score", "full", "released"]


def window_of(record: Record, student: Student, used: int, now: datetime) -> Window:
    policy = record.quiz.policy
    due = deadline(record, student)
    late = due is not None and now > due
    # Nobody holds a key and an open form at once, so a running extension delays the release.
    extended = record.extension(student.id) is not None and not late
    if is_released(record) and not extended:
        return Window(due, late, "The solutions are released, so the quiz is closed.", "released")
    closed = ""
    if due is not None and now - due > timedelta(days=policy.late_days):
        closed = "The deadline has passed. Ask your instructor if you need an extension."
    elif used >= (policy.attempts or MAX_ATTEMPTS):
        closed = "You have used all of your attempts."
    return Window(due, late, closed, policy.feedback)
