"""A student's paper, ready to render."""

from collections.abc import Sequence

from grader.course.grades import Grade
from grader.course.parts import labelled_parts
from grader.course.record import Record
from grader.course.students import Student
from grader.exercise.model import Variant
from grader.render.paper import Heading, Marked, Paper
from grader.render.question import write_question

_NOT_GRADED = {
    "missing": "No answers were received.",
    "unreadable": "What you handed in could not be read. Ask your instructor what to do.",
}


def heading_of(record: Record) -> Heading:
    quiz = record.quiz
    due = f"{quiz.due:%Y-%m-%d %H:%M} {quiz.timezone}".strip() if quiz.due else ""
    frames = record.course / quiz.frames if quiz.frames else None
    return Heading(quiz.id, quiz.title, quiz.instructions, due, quiz.paper, frames)


def paper_of(record: Record, student: Student, variants: Sequence[Variant]) -> Paper:
    questions = [write_question(record.exercise(v.exercise), v) for v in variants]
    points = {entry.label: entry.points for entry in labelled_parts(record.quiz, variants)}
    return Paper(heading_of(record), student.id, student.name, questions, points)


def marked_paper(record: Record, grade: Grade) -> Paper:
    """For the feedback views. The grade's own notes are the instructor's, and stay out."""
    paper = paper_of(record, grade.student, record.variants(grade.student.id))
    paper.score = grade.score
    paper.marks = {part.label: Marked(part.typed, part.mark, part.score) for part in grade.parts}
    paper.points |= {part.label: part.points for part in grade.parts}
    earned = sum(part.score for part in grade.parts)
    if grade.status != "graded":
        paper.notes.append(_NOT_GRADED[grade.status])
    elif abs(earned - grade.score) > 0.005:
        paper.notes.append(
            f"Your parts add up to {round(earned, 2):g}. The total differs because of a late "
            "penalty or a change by your instructor."
        )
    return paper
