"""The home page: what is open, what is due, marks and the total."""

import math
from typing import NamedTuple

from flask import Blueprint, g

from grader.grading.appeals import threads
from grader.grading.totals import grades_of, total_as_shown
from grader.model.grade import Grade
from grader.model.quiz import Quiz
from grader.web.access import rules
from grader.web.pages import page

routes = Blueprint("home", __name__)


class Row(NamedTuple):
    quiz: Quiz
    grade: Grade
    has_draft: bool
    replies: int


@routes.get("/")
@rules.student
def home() -> str:
    grades = grades_of(g.course, g.student)
    rows = [_row(name, grade) for name, grade in grades.items()]
    by_deadline = sorted(rows, key=_deadline)
    return page(
        "student/home",
        title=g.course.course.title or "Home",
        open=[row for row in by_deadline if row.grade.standing.phase in ("ready", "open")],
        coming=[row for row in by_deadline if row.grade.standing.phase == "coming"],
        finished=[row for row in rows if row.grade.standing.phase in ("done", "over")],
        total=total_as_shown(g.course, grades),
    )


def _row(name: str, grade: Grade) -> Row:
    record = g.course.record(name)
    replies = sum(1 for thread in threads(record.history(g.student.id)) if thread.reply)
    draft = record.drafts.of(g.student.id, grade.standing.paper)
    return Row(record.quiz, grade, bool(draft), replies)


def _deadline(row: Row) -> float:
    due = row.grade.standing.due
    return due.timestamp() if due else math.inf
