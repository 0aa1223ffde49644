"""The pages of instructors and teaching assistants. `g.staff` is who is signed in."""

from flask import Flask

from grader.web.staff import (
    confirm,
    downloads,
    people,
    proctor,
    queue,
    quiz,
    reports,
    scans,
    term,
    uploads,
    work,
)
from grader.web.staff.claims import Claims
from grader.web.staff.desks import Desks
from grader.web.staff.routing import routes

# Importing these puts their views on `routes`.
_VIEWS = (confirm, downloads, people, proctor, queue, quiz, reports, scans, term, uploads, work)


def register(app: Flask) -> None:
    app.extensions["claims"] = Claims()
    app.extensions["desks"] = Desks()
    app.register_blueprint(routes, url_prefix="/staff")
