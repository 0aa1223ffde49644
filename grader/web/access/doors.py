"""The ways in and out. A link is only exchanged for a session, so it leaves the address bar."""

from urllib.parse import quote

from flask import Blueprint, abort, current_app, g, redirect, request
from flask.typing import ResponseReturnValue

from grader.store.people import Role
from grader.web.access.gate import check_form
from grader.web.access.rules import public
from grader.web.access.sessions import current_session, sign_in, sign_out

routes = Blueprint("access", __name__)

_NO_LINK = "This link does not work. Check that it is whole, or ask for a new one."


@routes.get("/<any(s, i):role>/<token>/", strict_slashes=False)
@routes.get("/<any(s, i):role>/<token>/<path:rest>")
@public
def enter(role: Role, token: str, rest: str = "") -> ResponseReturnValue:
    course = g.course
    person = course.links.holder(role, token)
    if person is None or (role == "s" and course.people.with_id(person).dropped):
        abort(404, _NO_LINK)
    if not current_app.extensions["entries"].allows(f"{role}/{person}"):
        abort(429)
    sign_in(role, person, token)
    quiz = course.record().quiz.id if course.is_lone else course.links.quiz_of(token)
    query = request.query_string.decode(errors="replace")
    return redirect(_landing(role, quiz, rest) + (f"?{query}" if query else ""), 303)


@routes.post("/sign-out")
@public
def leave() -> ResponseReturnValue:
    if session := current_session():
        check_form(session.form_token)
        sign_out(session)
    return redirect("/", 303)


def _landing(role: Role, quiz: str | None, rest: str) -> str:
    """`rest` is what follows the token, as in a bookmark of /s/TOKEN/results."""
    below = f"/q/{quote(quiz, safe='')}" if quiz else ""
    rest = quote(f"/{rest}").rstrip("/")
    if role == "i":
        return f"/staff{below}{rest}"
    if rest.startswith(("/practice", "/q/")):
        return rest
    return below + rest if below else "/"
