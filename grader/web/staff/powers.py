"""Which decisions are an instructor's alone, on routes that teaching assistants use too."""

from flask import abort, g

from grader.model.events import Bonus, Event, FullCredit, NewKeys, Release, Undo
from grader.store.record import Record


def is_instructor() -> bool:
    return bool(g.staff.role == "instructor")


def require_instructor() -> None:
    if not is_instructor():
        abort(403, "Only an instructor can do that.")


def may_undo(record: Record, event: Event | None) -> bool:
    """To undo an undo is to make the decision again, so the same people may do it."""
    while isinstance(event, Undo):
        event = record.ledger.get(event.decision)
    for_all = isinstance(event, Bonus) and event.student is None
    return is_instructor() or not (for_all or isinstance(event, Release | NewKeys | FullCredit))
