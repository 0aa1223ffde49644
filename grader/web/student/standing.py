"""Tells a student where they stand in a quiz, and lets an open page follow that."""

import hashlib
from typing import Any

import msgspec
from flask import g

from grader.grading.grades import grade_student
from grader.model.events import Submission
from grader.policy.lateness import charge, days_late, in_days
from grader.web.pages import page


def closed_page() -> str:
    """Stands in for the sheet while nothing of a question may be sent."""
    return page("student/closed", title=g.record.quiz.title, live=live_state())


def live_state(shown: str = "") -> dict[str, Any]:
    """What a page needs to follow the standing. `shown` is the stamp that it has already.

    The page loads again when `view` changes, and swaps `html` in when `stamp` does. `changes`
    are the times at which it should ask again.
    """
    standing, now = g.standing, g.record.now()
    days = days_late(g.record.quiz, standing.due, now)
    stamp = hashlib.sha256(msgspec.json.encode([standing, days])).hexdigest()[:16]
    times = filter(None, (standing.opens, standing.due, standing.closes))
    return {
        "now": now.timestamp(),
        "closes": standing.closes and standing.closes.timestamp(),
        "changes": [time.timestamp() for time in times],
        "view": f"{standing.paper}/{standing.phase if standing.hidden else 'shown'}",
        "closed": standing.closed,
        "stamp": stamp,
        "html": "" if stamp == shown else _panel(days),
    }


def own_submissions() -> list[Submission]:
    return [s for s in g.record.history(g.student.id).submissions if s.route != "worksheet"]


def _panel(days: int) -> str:
    policy, past = g.record.quiz.policy, own_submissions()
    # Which attempt is the best would give away marks that are held back. A lone one is not
    # marked here, since a whole room's come at once.
    is_told = len(past) > 1 and (policy.counts != "best" or g.standing.shows != "none")
    attempt = grade_student(g.record, g.student).attempt if is_told else None
    return page(
        "student/standing",
        past=past,
        counted=attempt.submissions if attempt else (),
        late=in_days(days),
        cost=charge(policy, days),
    )
