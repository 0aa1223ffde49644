"""A student's request to have a part marked again, and staff's reply."""

from typing import NamedTuple

from grader.errors import InputError
from grader.grading.decisions import MAX_REASON, decided, override
from grader.grading.grades import grade_student
from grader.model.events import Appeal, Decision, Reply
from grader.model.student import Student
from grader.policy.history import History
from grader.store.record import Record

MAX_APPEALS_A_PART = 3


class Thread(NamedTuple):
    appeal: Appeal
    reply: Reply | None


def threads(history: History) -> list[Thread]:
    """A student's appeals, oldest first."""
    replies = {reply.appeal: reply for reply in history.of(Reply)}
    return [Thread(appeal, replies.get(appeal.id)) for appeal in history.of(Appeal)]


def appeal(record: Record, student: Student, label: str, text: str) -> Appeal:
    """It changes no score, and holds nobody. Sending the same words again adds nothing."""
    text = text.strip()
    if not 0 < len(text) <= MAX_REASON:
        raise InputError(f"Say what is wrong, in up to {MAX_REASON:,} characters.")
    grade = grade_student(record, student)
    is_shown = grade.status == "graded" and grade.standing.shows in ("full", "released")
    if not is_shown or label not in [part.label for part in grade.parts]:
        raise InputError("You can ask about a part once its mark has been returned to you.")
    with record.writing():
        earlier = [t for t in threads(record.history(student.id)) if t.appeal.label == label]
        for waiting in [thread.appeal for thread in earlier if thread.reply is None]:
            if waiting.reason == text:
                return waiting
            raise InputError(f"Your request on {label} is still waiting for a reply.")
        if len(earlier) >= MAX_APPEALS_A_PART:
            raise InputError(f"You have asked about {label} often enough. Talk to your instructor.")
        request = Appeal(student=student.id, author=student.id, label=label, paper=grade.paper)
        request.reason = text
        return record.ledger.add(request)


def reply(
    record: Record, student: Student, number: int, text: str, points: float | None = None
) -> list[Decision]:
    """Answers the appeal with that number. With `points`, it also sets the part's mark."""
    if not text.strip():
        raise InputError("Write a reply for the student, as the reason.")
    with record.writing():
        waiting = [t.appeal for t in threads(record.history(student.id)) if t.reply is None]
        request = next((entry for entry in waiting if entry.id == number), None)
        if request is None:
            raise InputError("That has been answered already.")
        if points is not None and grade_student(record, student).paper != request.paper:
            raise InputError("Another paper counts now, so reply without changing the mark.")
        changed = [] if points is None else override(record, student, request.label, points, text)
        return [*changed, decided(record, Reply(student=student.id, appeal=number), text)]
