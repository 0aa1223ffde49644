"""Hands in the drafts whose time has run out. It is done when a grade is next needed."""

import secrets
from collections.abc import Iterable

from grader.grading.marker import PaperMarker
from grader.model.events import Submission
from grader.policy.drafts import draft_to_hand_in
from grader.policy.history import History
from grader.store.record import Record


def hand_in_drafts(record: Record, students: Iterable[str] | None = None) -> None:
    """By default, everyone's."""
    names = record.drafts.last_saved() if students is None else students
    if due := [name for name in names if _draft(record, name, record.history(name))]:
        if not record.db.is_writable:
            record.db.rehearse()
        with record.writing():
            for name in due:
                if submission := _draft(record, name, record.history(name)):
                    submission.student, submission.author = name, "the clock"
                    submission.receipt = secrets.token_hex(6)
                    record.ledger.add(submission)


def _draft(record: Record, student: str, history: History) -> Submission | None:
    draft = record.drafts.saved(student, history.paper)
    marker = PaperMarker(record, student)
    return draft_to_hand_in(history, draft, marker, record.now()) if draft else None
