"""A course's totals as JSON, and as a table."""

from collections.abc import Iterable, Iterator
from typing import Any

from grader.grading.totals import TermGrade
from grader.model.grade import Summary
from grader.reports.results import points


def as_json(row: TermGrade) -> dict[str, Any]:
    quizzes = {
        name: {"status": quiz.status, "score": quiz.score, "max_score": quiz.max_score}
        | {"open": quiz.phase != "over", "dropped": name in row.total.dropped}
        for name, quiz in row.quizzes.items()
    }
    who = {"id": row.student.id, "name": row.student.name, "section": row.student.section}
    return who | {"percent": row.total.percent, "groups": row.total.groups, "quizzes": quizzes}


def as_table(quizzes: list[str], rows: Iterable[TermGrade]) -> Iterator[list[str]]:
    """A quiz with no score shows its status, which no spreadsheet takes for a 0."""
    yield ["id", "name", "section", *quizzes, "percent"]
    for student, total, own in rows:
        percent = "" if total.percent is None else points(round(total.percent, 2))
        cells = [_cell(own[name]) if name in own else "" for name in quizzes]
        yield [student.id, student.name, student.section, *cells, percent]


def _cell(quiz: Summary) -> str:
    if quiz.status == "missing" and quiz.phase != "over":
        return "open"
    return points(round(quiz.score or 0, 2)) if quiz.status == "graded" else quiz.status
