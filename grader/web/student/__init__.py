"""A student's pages. `g.student` is who is signed in."""

from flask import Flask

from grader.web.student import answering, exam, home, quiz, results, scanned
from grader.web.student.sheets import Sheets

# Importing these adds their routes to `quiz.routes`.
__all__ = ["answering", "register", "results", "scanned"]


def register(app: Flask) -> None:
    app.extensions["sheets"] = Sheets()
    app.before_request(exam.close_all_else)
    app.register_blueprint(home.routes)
    app.register_blueprint(quiz.routes, url_prefix="/q/<quiz>")
