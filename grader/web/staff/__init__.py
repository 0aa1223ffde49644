"""The pages of instructors and teaching assistants. `g.staff` is who is signed in."""

from flask import Flask

from grader.web.staff import quiz


def register(app: Flask) -> None:
    app.register_blueprint(quiz.routes, url_prefix="/staff")
