"""A student's grade: a pure function of the record and their attempts."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from grader.answers.answer_file import two_answers
from grader.answers.kinds import Entries, Kind
from grader.course.adjust import deadline
from grader.course.parts import full_marks, labelled_parts
from grader.course.record import WEB, Attempt, Record
from grader.course.students import Student
from grader.exercise.model import Variant
from grader.marking.marks import Mark
from grader.marking.question import mark_question

_DAY = 86_400


class PartGrade(Struct, array_like=True):
    """A dropped part has no points. `override` is the reason for a score set by hand."""

    label: str
    exercise: str
    step: str
    typed: str
    mark: Mark
    score: float
    points: float
    override: str = ""
    dropped: bool = False

    @property
    def needs_marking(self) -> bool:
        """The grader failed here, and nobody has stepped in yet."""
        return self.mark.status == "error" and not self.override and not self.dropped

    @property
    def falls_short(self) -> bool:
        return self.score < self.points - 1e-9


class Grade(Struct):
    """`attempt` is the one that counts. `notes` are for the instructor, such as lateness.

    `penalty` is the points lost for lateness, and `override` the reason for a total set by hand.
    """

    student: Student
    status: Literal["graded", "missing", "unreadable"]
    score: float
    max_score: float
    parts: list[PartGrade] = []
    attempt: Attempt | None = None
    notes: list[str] = []
    attempts: int = 0
    days_late: int = 0
    penalty: float = 0.0
    override: str = ""

    @property
    def percent(self) -> float:
        return round(100 * self.score / self.max_score, 6) if self.max_score else 100.0


Marker = Callable[[Record, Sequence[Variant], Attempt], list[PartGrade]]


def mark_attempt(record: Record, variants: Sequence[Variant], attempt: Attempt) -> list[PartGrade]:
    """The marks of one attempt, before any override, dropped part or penalty."""
    quiz = record.quiz
    parts = iter(labelled_parts(quiz, variants))
    answers = attempt.answers | dict.fromkeys(attempt.rivals, "")
    graded = []
    for entry, variant in zip(quiz.slots, variants, strict=True):
        own = [next(parts) for _ in variant.parts]
        typed = {item.part.step: answers.get(item.label, "") for item in own}
        exercise = record.exercise(variant.exercise)
        marks = mark_question(exercise, variant, typed, entry.credit or quiz.credit)
        for (label, _, part, points), mark in zip(own, marks, strict=True):
            if label in attempt.rivals:
                mark = Mark("unreadable", feedback=two_answers(attempt.rivals[label]))
            text, score = attempt.answers.get(label, ""), mark.share * points
            graded.append(PartGrade(label, exercise.id, part.step, text, mark, score, points))
    return graded


def grade_student(
    record: Record,
    student: Student,
    attempts: Sequence[Attempt],
    variants: Sequence[Variant] | None = None,
    mark: Marker = mark_attempt,
) -> Grade:
    """Applies all policy: which attempt counts, lateness, dropped parts and overrides."""
    variants = variants or record.variants(student.id)
    overrides = record.overrides(student.id)
    notes = [f"{a.source}: {note}" for a in attempts for note in (a.problem, *a.notes) if note]
    usable = [attempt for attempt in attempts if not attempt.problem]
    most = full_marks(record.quiz, variants)

    def graded(attempt: Attempt) -> Grade:
        grade = Grade(student, "graded", 0.0, most, mark(record, variants, attempt), attempt)
        _adjust_parts(record, grade, overrides)
        _charge_lateness(record, grade, _repeats(record, variants, attempt, usable))
        return grade

    if usable:
        grade = max(map(graded, _candidates(record, usable, notes)), key=lambda g: g.score)
        notes += _notes_on_answers(grade)
    elif overrides.keys() - {""}:
        grade = graded(Attempt(student.id, {}, "overrides"))
    else:
        grade = Grade(student, "unreadable" if attempts else "missing", 0.0, most)
    if "" in overrides:
        score, grade.override = overrides[""]
        grade.status, grade.score, grade.penalty = "graded", min(score, most), 0.0
        grade.notes.append(f"The total is overridden: {grade.override}")
    grade.notes = notes + grade.notes + ["Dropped from the roster."] * student.dropped
    grade.attempts = len(usable)
    return grade


def _candidates(record: Record, attempts: list[Attempt], notes: list[str]) -> list[Attempt]:
    """The attempts of which the best counts. Files without a time cannot be put in order."""
    policy = record.quiz.policy
    timed = sorted((a for a in attempts if a.time), key=lambda a: a.time or datetime.min)
    if policy.attempts and len(timed) > policy.attempts:
        notes.append(f"Only the first {policy.attempts} of {len(timed)} attempts are considered.")
        timed = timed[: policy.attempts]
    chosen = {"first": timed[:1], "last": timed[-1:], "best": timed}[policy.counts]
    if len(timed) > 1 and not all(a.source.startswith(WEB) for a in timed):
        notes.append(f"Of {len(timed)} attempts, the {policy.counts} counts.")
    files = [attempt for attempt in attempts if not attempt.time]
    if files and len(attempts) > 1:
        names = ", ".join(attempt.source for attempt in (chosen + files)[:6])
        if all(_filled(attempt) == _filled(files[0]) for attempt in attempts):
            notes.append(f"Duplicates with the same answers: {names}.")
        else:
            notes.append(f"Duplicates that differ, in no known order, so the best counts: {names}.")
    return sorted(chosen + files, key=lambda attempt: not _filled(attempt))


def _filled(attempt: Attempt) -> dict[str, list[str]]:
    return {label: text.split() for label, text in attempt.answers.items() if text.strip()}


def _adjust_parts(record: Record, grade: Grade, overrides: dict[str, tuple[float, str]]) -> None:
    policy = record.quiz.policy
    for part in grade.parts if overrides or policy.drop else ():
        if policy.drops(part.label):
            part.score, part.points, part.dropped = 0.0, 0.0, True
        elif part.label in overrides:
            score, part.override = overrides[part.label]
            part.score = min(score, part.points)
            grade.notes.append(f"{part.label} is overridden to {part.score:g}: {part.override}")
    grade.score = min(round(math.fsum(part.score for part in grade.parts), 6), grade.max_score)


def _repeats(
    record: Record, variants: Sequence[Variant], attempt: Attempt, attempts: list[Attempt]
) -> list[Attempt]:
    """The attempts with the same answers as `attempt`, however they are spelled."""
    if len(attempts) < 2 or record.quiz.due is None:
        return [attempt]
    kinds = {entry.label: entry.part.kind for entry in labelled_parts(record.quiz, variants)}

    def same(other: Attempt) -> bool:
        return all(
            _read_alike(kind, attempt.answers.get(label, ""), other.answers.get(label, ""))
            for label, kind in kinds.items()
        )

    return [other for other in attempts if same(other)]


def _read_alike(kind: Kind, one: str, other: str) -> bool:
    return one == other or _reading(kind, one) == _reading(kind, other)


@lru_cache(maxsize=1024)
def _reading(kind: Kind, text: str) -> Entries | list[str]:
    try:
        return kind.read(text) if text.strip() else []
    except Exception:  # unreadable, or a fault of ours that marking reports on its own part
        return text.split()


def _charge_lateness(record: Record, grade: Grade, same: list[Attempt]) -> None:
    attempt, due = grade.attempt, deadline(record, grade.student)
    assert attempt is not None
    # Sending the same answers again cannot make them late.
    times = [a.time for a in same if a.time]
    if times and due:
        seconds = min(times).timestamp() - due.timestamp()
        grade.days_late = max(0, math.ceil(seconds / _DAY))
        note = f"Late by {grade.days_late} day{'s' * (grade.days_late != 1)}"
    elif attempt.late and not times:
        if record.extension(grade.student.id):
            grade.notes.append("Canvas calls it late; not charged, as there is an extension.")
            return
        grade.days_late, note = 1, "Canvas calls it late, without a time, so it counts as one day"
    if grade.days_late:
        share = min(1.0, grade.days_late * record.quiz.policy.late_penalty)
        grade.penalty = round(grade.score * share, 6)
        grade.score = round(grade.score - grade.penalty, 6)
        grade.notes.append(f"{note}: {f'{share * 100:g}% off' if share else 'no penalty is set'}.")


def _notes_on_answers(grade: Grade) -> list[str]:
    attempt = grade.attempt
    assert attempt is not None
    labels = {part.label for part in grade.parts}
    notes = []
    filled = [label for label, text in attempt.answers.items() if text.strip()]
    if unknown := [label for label in filled if label not in labels]:
        notes.append(f"Not marked, as the sheet has no such part: {', '.join(unknown[:20])}.")
    notes += [f"{label}: {two_answers(place)}" for label, place in attempt.rivals.items()]
    unread = [part.label for part in grade.parts if part.mark.status == "unreadable"]
    if unread := [label for label in unread if label not in attempt.rivals]:
        notes.append(f"Could not be read: {', '.join(unread)}.")
    if not filled:
        notes.append("Every answer is blank.")
    return [f"{attempt.source}: {note}" for note in notes]
