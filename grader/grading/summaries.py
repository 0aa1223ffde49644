"""Everyone's grade in brief, for lists and totals. Only what has changed is worked out again."""

import math
from datetime import datetime, timedelta

import msgspec

from grader.grading.code import code_digest
from grader.grading.grades import each_grade
from grader.model.grade import Standing, Summary
from grader.store.own_files import digest_of
from grader.store.record import Record
from grader.store.summaries import SummaryRow

_SUMMARY = msgspec.msgpack.Decoder(Summary)
# A save that arrived just in time may be stored this long after closing.
_SETTLING = timedelta(seconds=90)


def summaries(record: Record, jobs: int = 1) -> dict[str, Summary]:
    """By student ID, for everyone who has been issued the quiz, dropped students included."""
    # Read before any grade is, so that an event in between outdates what is stored.
    bases, now = _bases(record), record.now()
    stored, moment = record.summaries.all(), now.timestamp()
    found = {
        student: _SUMMARY.decode(row[2])
        for student, basis in bases.items()
        if (row := stored.get(student)) and row[0] == basis and moment < row[1]
    }
    if len(found) == len(bases):
        return found
    rows = []
    stale = [record.people.with_id(student) for student in bases if student not in found]
    for grade in each_grade(record, jobs=jobs, students=stale):
        who = grade.student.id
        found[who] = grade.summary
        data = msgspec.msgpack.encode(grade.summary)
        # A fault of ours may have been a passing one.
        if "error" not in grade.summary.held:
            rows.append(SummaryRow(who, bases[who], _next_change(grade.standing, now), data))
    record.summaries.keep(rows)
    return {student: found[student] for student in bases}


def _bases(record: Record) -> dict[str, str]:
    """Every change of a paper or a mark comes with an event, so the last one stands for all."""
    last = record.ledger.last_events()
    code = code_digest("model", "policy", "grading")
    quiz = msgspec.json.encode([code, record.quiz, record.own.version, last.get(None)])
    shared, sittings = digest_of(quiz)[:16], {}
    if record.quiz.sitting:
        sittings = {who.id: record.quiz.sitting_of(who).name for who in record.students()}
    return {
        student: f"{shared}/{last.get(student)}/{sittings.get(student)}"
        for student in record.papers.holders()
    }


def _next_change(standing: Standing, now: datetime) -> float:
    if standing.closes and timedelta() < now - standing.closes < _SETTLING:
        return (now + timedelta(seconds=5)).timestamp()
    times = (time.timestamp() for time in (standing.opens, standing.due, standing.closes) if time)
    return min((time for time in times if time >= now.timestamp()), default=math.inf)
