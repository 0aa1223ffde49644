"""Puts the pages together: one application for an issued quiz, and one for practice alone."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from flask import Flask, abort, g, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from grader.errors import InputError
from grader.exercise.conventions import resolve_conventions
from grader.store import layout
from grader.store.database import StoreError
from grader.store.practice import Rounds
from grader.store.record import Record
from grader.web import instructor, pages, practising, student
from grader.web.assigned import Assigned
from grader.web.security import (
    MAX_REQUEST_BYTES,
    RateLimit,
    add_headers,
    guard_forms,
)
from grader.web.sheets import Sheets

_EXPLANATIONS = {
    404: "There is no such page. Check that your link is whole, or ask for a new one.",
    413: f"Nothing was saved: that is over {MAX_REQUEST_BYTES // 1000} kB. Send plain text only.",
    429: "Nothing was saved: too many requests came through this link. Try again in a few seconds.",
}


def quiz_app(
    folder: Path,
    practice: bool = True,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    prepare: bool = False,
) -> Flask:
    """With `prepare`, sheets are typeset now rather than at each student's first visit."""
    sheets = Sheets()
    with Record(folder) as record:
        with record.writing():  # an older format is migrated now, and not in a request
            pass
        for name in {name for q in record.quiz.question for name in q.pool or [q.exercise]}:
            record.own.exercise(name)  # so that a missing one stops us now, not at the deadline
        if prepare:
            sheets.prepare(record)
    app = _base_app()
    limit, assigned = RateLimit(burst=120, per_second=5), Assigned()
    app.register_blueprint(student.routes, url_prefix="/s/<token>")
    app.register_blueprint(instructor.routes, url_prefix="/i/<secret>")
    if practice:
        app.register_blueprint(practising.routes, url_prefix="/s/<token>/practice")

    @app.get("/")
    def welcome() -> str:
        text = "Open the private link that your instructor sent you."
        return pages.page("message", title="Your link opens your quiz", text=text)

    @app.before_request
    def admit() -> None:
        """Every page under a link passes here, so no view can forget to check whose it is."""
        values: dict[str, Any] = request.view_args or {}
        if request.blueprint is None:
            return
        arrival, g.sheets = clock(), sheets
        staff = request.blueprint == "instructor"
        author = "instructor" if staff else "server"
        record = g.record = Record(folder, author=author, clock=lambda: arrival)
        role, token = ("i", values.pop("secret")) if staff else ("s", values.pop("token"))
        holder = record.links.holder("i" if staff else "s", token) or abort(404)
        g.home = f"/{role}/{token}"
        if not staff:
            g.student = record.people.with_id(holder)
            g.practice = f"{g.home}/practice" if practice else None
            if g.student.dropped:
                abort(404)
            if not limit.allows(holder):
                abort(429)
        if request.blueprint == "practice":
            g.rounds = Rounds(folder / layout.PRACTICE, g.student.id)
            g.conventions = resolve_conventions(record.quiz.preset, record.quiz.conventions)
            g.is_assigned = lambda variant: assigned.holds(record, variant)
        guard_forms(g.home)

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
    app.register_blueprint(practising.routes, url_prefix="/practice")
    app.add_url_rule("/", "welcome", lambda: redirect("/practice"))

    @app.before_request
    def admit() -> None:
        if request.blueprint is not None:
            g.practice, g.rounds = "/practice", Rounds(history, "")
            g.conventions, g.is_assigned = conventions, lambda _: False
            guard_forms(secret)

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
        if "record" in g:
            g.record.db.close()
        if "rounds" in g:
            g.rounds.close()

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> ResponseReturnValue:
        code = error.code or 500
        text = _EXPLANATIONS.get(code, error.description)
        return pages.page("message", title=error.name, text=text), code

    @app.errorhandler(Exception)
    def fail(error: Exception) -> ResponseReturnValue:
        app.logger.error("The page %s failed.", request.endpoint, exc_info=error)
        text = "The server could not do that. Go back and try again, or tell your instructor."
        code = 503 if isinstance(error, StoreError | OSError) else 500
        return pages.page("message", title="Something went wrong", text=text), code

    return app
