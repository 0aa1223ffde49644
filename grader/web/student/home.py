"""The home page."""

from flask import Blueprint, g

from grader.web.access.rules import student
from grader.web.pages import page

routes = Blueprint("home", __name__)


@routes.get("/")
@student
def home() -> str:
    records = [record for record in g.course.records() if record.papers.has(g.student.id)]
    return page("student/home", title=g.course.course.title, records=records)
