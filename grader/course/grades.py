"""A student's grade: a pure function of the record and their attempts."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from grader.course.parts import labelled_parts
from grader.course.record import Attempt, Record
from grader.course.students import Student
from grader.exercise.model import Variant
from grader.marking.marks import Mark
from grader.marking.question import mark_question


class PartGrade(Struct):
    label: str
    exercise: str
    step: str
    typed: str
    mark: Mark
    score: float
    points: float


class Grade(Struct):
    """`attempt` is the one that counts. `notes` are for the instructor, such as lateness."""

    student: Student
    status: Literal["graded", "missing", "unreadable"]
    score: float
    max_score: float
    parts: list[PartGrade] = []
    attempt: Attempt | None = None
    notes: list[str] = []


def mark_attempt(record: Record, variants: Sequence[Variant], attempt: Attempt) -> list[PartGrade]:
    """The marks of one attempt, before any override, dropped part or penalty."""
    quiz = record.quiz
    parts = iter(labelled_parts(quiz, variants))
    graded = []
    for entry, variant in zip(quiz.slots, variants, strict=True):
        own = [next(parts) for _ in variant.parts]
        typed = {item.part.step: attempt.answers.get(item.label, "") for item in own}
        exercise = record.exercise(variant.exercise)
        marks = mark_question(exercise, variant, typed, entry.credit or quiz.credit)
        for (label, _, part, points), mark in zip(own, marks, strict=True):
            text, score = typed[part.step], mark.share * points
            graded.append(PartGrade(label, exercise.id, part.step, text, mark, score, points))
    return graded


def grade_student(record: Record, student: Student, attempts: Sequence[Attempt]) -> Grade:
    most = sum(entry.points for entry in record.quiz.slots)
    if not attempts:
        return Grade(student, "missing", 0, most)
    parts = mark_attempt(record, record.variants(student.id), attempts[-1])
    score = round(sum(part.score for part in parts), 6)
    return Grade(student, "graded", score, most, parts, attempts[-1])
