"""Decisions on a term's grades: excuses, bonus points, and full credit for a broken question."""

import math

from grader.answers.answer_file import question_of, read_label
from grader.errors import InputError, suggest
from grader.grading.decisions import decided
from grader.model.events import Bonus, Decision, Excuse, FullCredit
from grader.model.parts import full_marks, labelled_parts
from grader.model.student import Student
from grader.store.record import Record


def excuse(record: Record, student: Student | str, reason: str) -> list[Decision]:
    """Leaves the quiz out of the student's total."""
    who = record.people.find(student)
    with record.writing():
        if record.history(who.id).of(Excuse):
            raise InputError(f"{who} is excused from {record.quiz.id} already.")
        return [decided(record, Excuse(student=who.id), _given(reason))]


def bonus(
    record: Record, student: Student | str | None, points: float, reason: str
) -> list[Decision]:
    """Adds to a student's score, or with None to everyone's, even past the maximum."""
    most = full_marks(record.quiz, record.papers.sample())
    if not (math.isfinite(points) and 0 < points <= most):
        raise InputError(f"A bonus must be more than 0, and at most {most:g}.")
    who = None if student is None else record.people.find(student).id
    with record.writing():
        return [decided(record, Bonus(student=who, points=points), _given(reason))]


def full_credit(record: Record, label: str, reason: str) -> list[Decision]:
    """Gives a part, or a question by its number, to everyone who hands in."""
    quiz, label = record.quiz, read_label(label) or label.strip()
    parts = [part.label for part in labelled_parts(quiz, record.papers.sample())]
    known = [*parts, *(str(number + 1) for number in range(len(quiz.slots)))]
    if label not in known:
        raise InputError(f"There is no part or question {label}; {suggest(label, known)}")
    if label in parts and len(_steps_at(record, label)) > 1:
        remedy = f"Give the whole question, {question_of(label)}, or override those concerned."
        raise InputError(f"{label} is a different step for different students. {remedy}")
    with record.writing():
        return [decided(record, FullCredit(label=label), _given(reason))]


def _steps_at(record: Record, label: str) -> set[tuple[str, str]]:
    parts = (
        part for paper in record.papers for part in labelled_parts(record.quiz, paper.variants())
    )
    return {(part.variant.exercise, part.part.step) for part in parts if part.label == label}


def _given(reason: str) -> str:
    if not reason.strip():
        raise InputError("This needs a reason.")
    return reason
