"""Notices that the server was down during an exam, and gives that time back."""

import math
from datetime import datetime, timedelta

from grader.errors import InputError
from grader.grading.exams import MAX_MINUTES, add_minutes
from grader.model.events import Decision, ExtraTime, Outage, Start
from grader.policy.access import was_sitting
from grader.store.course import CourseRecord
from grader.store.record import Record

PULSE = timedelta(seconds=5)
# A longer silence from a running server means that it was frozen, as on a sleeping laptop.
_SILENCE = 6 * PULSE


def pulse(course: CourseRecord, is_first: bool = False) -> None:
    """A server calls this when it starts, and then after each PULSE."""
    exams = [record for record in course.records() if record.quiz.policy.time_limit]
    if not exams:
        return
    last, now = course.settings.get("alive"), course.now()
    with course.writing(sync=False):
        if last and (is_first or now - datetime.fromisoformat(last) > _SILENCE):
            for record in exams:
                _note_outage(record, datetime.fromisoformat(last))
        course.settings.set("alive", now.isoformat())


def _note_outage(record: Record, since: datetime) -> None:
    if any(was_sitting(record.history(name), since) for name in record.ledger.students(Start)):
        record.ledger.add(Outage(since=since, author="the server"))


def outages_to_give_back(record: Record) -> list[Outage]:
    history = record.history(None)
    given = {extra.since for extra in history.of(ExtraTime)}
    return [outage for outage in history.of(Outage) if outage.since not in given]


def minutes_lost(outage: Outage) -> int:
    return min(MAX_MINUTES, math.ceil((outage.recorded - outage.since) / timedelta(minutes=1)) or 1)


def give_back(record: Record, number: int) -> list[Decision]:
    """Adds the length of that outage for everyone whose clock it ran down."""
    with record.writing():
        for outage in outages_to_give_back(record):
            if outage.id == number:
                minutes, reason = minutes_lost(outage), "The server was down."
                return add_minutes(record, None, minutes, reason, outage=outage)
    raise InputError("That time has been given back already.")
