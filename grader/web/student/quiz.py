"""What all pages of one quiz share: the student's standing."""

from flask import Blueprint, g, url_for

from grader.answers.kinds import Kind
from grader.grading.make_ups import current_standing
from grader.model.parts import labelled_parts

routes = Blueprint("quiz", __name__)


@routes.before_request
def find_standing() -> None:
    """It comes before any save, so that the draft at closing time is handed in as it stood."""
    g.home = url_for("quiz.sheet")
    g.standing = current_standing(g.record, g.student)


def kinds_of(paper: int) -> dict[str, Kind]:
    known: dict[int, dict[str, Kind]] = g.setdefault("kinds", {})
    if paper not in known:
        parts = labelled_parts(g.record.quiz, g.record.papers.variants(g.student.id, paper))
        known[paper] = {entry.label: entry.part.kind for entry in parts}
    return known[paper]
