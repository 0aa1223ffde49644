"""A student's paper, ready to render."""

from collections.abc import Sequence

from grader.course.parts import labelled_parts
from grader.course.record import Record
from grader.course.students import Student
from grader.exercise.model import Variant
from grader.render.paper import Heading, Paper
from grader.render.question import write_question


def paper_of(record: Record, student: Student, variants: Sequence[Variant]) -> Paper:
    quiz = record.quiz
    due = f"{quiz.due:%Y-%m-%d %H:%M} {quiz.timezone}".strip() if quiz.due else ""
    frames = record.course / quiz.frames if quiz.frames else None
    heading = Heading(quiz.id, quiz.title, quiz.instructions, due, quiz.paper, frames)
    questions = [write_question(record.exercise(v.exercise), v) for v in variants]
    points = {entry.label: entry.points for entry in labelled_parts(quiz, variants)}
    return Paper(heading, student.id, student.name, questions, points)
