"""Tells staff where a decision leaves a student."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from grader.cli.terminal import say, typed

if TYPE_CHECKING:
    from grader.model.events import Decision
    from grader.model.student import Student
    from grader.store.record import Record


def place_of(record: "Record") -> list[object]:
    """The arguments that name this quiz."""
    return [record.folder, "--quiz", record.quiz.id] if record.in_course else [record.folder]


def say_score(record: "Record", student: "Student") -> None:
    from grader.grading.grades import grade_student

    grade = grade_student(record, student)
    if grade.status == "graded":
        say(f"{student} has {round(grade.score or 0, 2):g} of {round(grade.max_score, 2):g}.")
    else:
        say(" ".join([f"{student} is {grade.status}.", *(hold.reason for hold in grade.held)]))


def say_outcome(record: "Record", decisions: Sequence["Decision"]) -> None:
    for name in dict.fromkeys(decision.student for decision in decisions):
        if name:
            say_score(record, record.people.with_id(name))
    if decisions:
        numbers = [decision.id for decision in decisions]
        say(f"To take it back: {typed('undo', *place_of(record), *numbers)}")
