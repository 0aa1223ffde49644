"""Puts the pages together: one application for a course, and one for practice alone."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from flask import Flask, g, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from grader.errors import InputError
from grader.exercise.conventions import resolve_conventions
from grader.store import layout
from grader.store.course import CourseRecord
from grader.store.database import StoreError
from grader.store.practice import Rounds
from grader.web import pages, staff
from grader.web.access import doors
from grader.web.access.gate import Gate, check_form
from grader.web.access.headers import add_headers
from grader.web.access.limits import MAX_REQUEST_BYTES, RateLimit
from grader.web.access.rules import check_rules
from grader.web.practice import views as practice_views
from grader.web.practice.assigned import Assigned
from grader.web.student import home, quiz
from grader.web.student.sheets import Sheets

_EXPLANATIONS = {
    401: "Open the private link that your instructor sent you.",
    429: "Nothing was saved: too many requests came through this link. Try again in a few seconds.",
}


def course_app(
    folder: Path, practice: bool = True, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
) -> Flask:
    with CourseRecord(folder) as course:
        with course.writing():  # an older format is migrated now, and not in a request
            pass
        for record in course.records():
            for name in {name for q in record.quiz.question for name in q.pool or [q.exercise]}:
                record.own.exercise(name)  # so that a missing one stops us now, not at the deadline
    app, assigned = _base_app(), Assigned()
    app.extensions.update(sheets=Sheets(), entries=RateLimit(burst=600, per_second=5))
    app.before_request(Gate(folder, clock).admit)
    app.register_blueprint(doors.routes)
    app.register_blueprint(home.routes)
    app.register_blueprint(quiz.routes, url_prefix="/q/<quiz>")
    staff.register(app)
    if practice:
        app.register_blueprint(practice_views.routes, url_prefix="/practice")

    @app.before_request
    def open_practice() -> None:
        if request.blueprint == "practice":
            record = g.course.records()[0]
            g.rounds = Rounds(folder / layout.PRACTICE, g.student.id)
            g.conventions = resolve_conventions(record.quiz.preset, record.quiz.conventions)
            g.is_assigned = lambda variant: assigned.holds(record, variant)

    @app.url_defaults
    def name_the_quiz(endpoint: str, values: dict[str, Any]) -> None:
        if "record" in g and app.url_map.is_endpoint_expecting(endpoint, "quiz"):
            values.setdefault("quiz", g.record.quiz.id)

    check_rules(app)
    return app


def practice_app(history: Path, preset: str = "cs540") -> Flask:
    conventions, secret = resolve_conventions(preset), secrets.token_hex(16)
    history.parent.mkdir(parents=True, exist_ok=True)
    try:
        Rounds(history, "").close()
    except StoreError as error:
        raise InputError(f"Cannot use it ({error}). Give another --history.", history) from None
    app = _base_app()
    # With no secret link, only the host's name keeps out a site that resolves to this machine.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.register_blueprint(practice_views.routes, url_prefix="/practice")
    app.add_url_rule("/", "welcome", lambda: redirect("/practice"))

    @app.before_request
    def admit() -> None:
        if request.blueprint is not None:
            g.csrf, g.rounds = secret, Rounds(history, "")
            g.conventions, g.is_assigned = conventions, lambda _: False
            if request.method == "POST":
                check_form(secret)

    return app


def _base_app() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.config["MAX_FORM_PARTS"] = None
    app.add_url_rule("/assets/<name>", view_func=pages.asset)
    app.after_request(add_headers)
    pages.prepare()

    @app.teardown_request
    def close(_: BaseException | None) -> None:
        if "course" in g:
            g.course.db.close()
        if "rounds" in g:
            g.rounds.close()

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> ResponseReturnValue:
        code = error.code or 500
        text = _EXPLANATIONS.get(code, error.description)
        if code == 413:
            text = f"Nothing was saved: that is over {request.max_content_length:,} bytes."
        title = "You are not signed in" if code == 401 else error.name
        return pages.page("message", title=title, text=text), code

    @app.errorhandler(Exception)
    def fail(error: Exception) -> ResponseReturnValue:
        app.logger.error("The page %s failed.", request.endpoint, exc_info=error)
        text = "The server could not do that. Go back and try again, or tell your instructor."
        code = 503 if isinstance(error, StoreError | OSError) else 500
        return pages.page("message", title="Something went wrong", text=text), code

    return app
