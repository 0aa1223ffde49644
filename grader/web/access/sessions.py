"""The session cookie. A browser is one person's at a time."""

import hashlib

from flask import Flask, Response, after_this_request, g, request
from flask.sessions import SecureCookieSessionInterface

from grader.store.people import Role
from grader.store.sessions import LIFETIME, Session, Sessions


class MessageCookie(SecureCookieSessionInterface):
    """Flask's own cookie only carries `flash` messages across a redirect."""

    def get_cookie_name(self, app: Flask) -> str:
        return "grader-message"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_samesite(self, app: Flask) -> str:
        return "Lax"


def current_session() -> Session | None:
    secret = request.cookies.get(_cookie_name())
    return Sessions(g.course.db).find(secret, g.course.now()) if secret else None


def sign_in(role: Role, person: str, link: str | None = None) -> None:
    """Whoever else was signed in here is signed out, so a shared computer keeps nobody's access."""
    sessions, earlier = Sessions(g.course.db), current_session()
    if earlier and (earlier.role, earlier.person) == (role, person):
        return
    with g.course.writing():
        if earlier:
            sessions.end(earlier.id)
        _set_cookie(sessions.begin(role, person, g.course.now(), link))


def sign_out(session: Session) -> None:
    with g.course.writing():
        Sessions(g.course.db).end(session.id)
    _set_cookie("")


def _set_cookie(secret: str) -> None:
    @after_this_request
    def send(response: Response) -> Response:
        response.set_cookie(
            _cookie_name(),
            secret,
            LIFETIME if secret else 0,
            secure=request.is_secure,
            httponly=True,
            samesite="Lax",
        )
        return response


def _cookie_name() -> str:
    """Cookies ignore ports, so each folder has its own. `__Host-` shuts out sibling domains."""
    folder = hashlib.sha256(bytes(g.course.folder)).hexdigest()[:8]
    return f"{'__Host-' if request.is_secure else ''}grader-{folder}"
