"""Whether a student may submit now, and what they may see."""

from datetime import datetime

from grader.model.events import Release, Submission
from grader.model.grade import Standing
from grader.model.quiz import Quiz
from grader.policy.attempts import attempts_used
from grader.policy.entries import Entry, entries_of
from grader.policy.history import History
from grader.policy.lateness import days_late, is_taken
from grader.policy.marker import Marker

# Where the quiz sets no limit, this keeps one student from filling the disk.
MAX_ATTEMPTS = 200


def standing_of(
    history: History, marker: Marker, now: datetime, entries: list[Entry] | None = None
) -> Standing:
    quiz, paper, allowed = history.quiz, history.paper, history.attempt_limit
    used = attempts_used(history, entries_of(history, marker) if entries is None else entries)
    days, extended = days_late(quiz, history.deadline, now), is_extended(history, now)
    if history.of(Release) and not extended:
        closed = "The solutions are released, so the quiz is closed."
    elif not is_taken(quiz.policy, days):
        closed = "The deadline has passed. Ask your instructor if you need an extension."
    elif used >= (allowed or MAX_ATTEMPTS):
        closed = "You have used all of your attempts."
    else:
        closed = ""
    standing = Standing(paper, history.deadline, days > 0, closed, quiz.policy.feedback, extended)
    standing.used, standing.allowed = used, allowed
    # Nobody holds a key and an open form at once.
    standing.needs_paper = not closed and _has_come(history.exposed_at(paper), now)
    if closed and _has_come(history.released_at(paper), now):
        standing.shows = "released"
    return standing


def is_extended(history: History, now: datetime) -> bool:
    """Whether an extension is running."""
    return bool(history.extension) and not days_late(history.quiz, history.deadline, now)


def is_at_work(history: History, now: datetime) -> bool:
    """Whether keys that this student shares must be kept from classmates, released or not."""
    return is_extended(history, now) and not _has_come(history.exposed_at(history.paper), now)


def is_early(quiz: Quiz, now: datetime) -> bool:
    """Whether a release now would close a quiz that has a deadline and still takes work."""
    due = quiz.due and quiz.localize(quiz.due)
    return due is not None and is_taken(quiz.policy, days_late(quiz, due, now))


def repeated(history: History, answers: dict[str, str], marker: Marker) -> Submission | None:
    """The web submission that these answers merely send again, if it is the student's last."""
    last = max(history.submissions, key=lambda s: (s.received_by, s.id), default=None)
    if last is None or last.route != "web" or last.paper != history.paper:
        return None
    same = last.answers.keys() == answers.keys() and all(
        text == last.answers[label]
        or marker.reading(last.paper, label, text)
        == marker.reading(last.paper, label, last.answers[label])
        for label, text in answers.items()
    )
    return last if same else None


def _has_come(time: datetime | None, now: datetime) -> bool:
    return time is not None and time <= now
