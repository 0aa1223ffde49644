"""Fills the pages in templates/web, and serves their style sheet, script and font."""

import hashlib
from datetime import datetime
from functools import cache
from typing import Any

from flask import Response, abort, current_app, g, get_flashed_messages, request, url_for

from grader.model.quiz import Quiz
from grader.render.fonts import maths_font
from grader.render.pages import TEMPLATES, environment, static_text
from grader.web.access.rules import public

_FONT_FACE = '@font-face { font-family: "Sheet Math"; src: url(maths.woff2); }\n'


def page(name: str, /, **values: Any) -> str:
    template = environment().get_template(f"web/{name}.html")
    return template.render(
        values,
        g=g,
        request=request,
        url_for=url_for,
        messages=get_flashed_messages,
        brief=_briefly,
        when=when,
        version=_version(),
        has_practice="practice" in current_app.blueprints,
    )


def when(time: datetime, quiz: Quiz | None = None) -> str:
    """In the quiz's time zone, which is the one that the deadline was set in."""
    quiz = quiz or g.record.quiz
    return f"{quiz.localize(time):%a %d %b %Y, %H:%M:%S} {quiz.timezone}"


def _briefly(time: datetime, quiz: Quiz | None = None) -> str:
    """For lists: to the minute, and with the zone's short name."""
    local = (quiz or g.record.quiz).localize(time)
    return f"{local:%a} {local.day} {local:%b, %H:%M %Z}"


@public
def asset(name: str) -> Response:
    data, media_type = _assets().get(name) or abort(404)
    return Response(data, mimetype=media_type, headers={"Cache-Control": "max-age=86400"})


def prepare() -> None:
    """Cuts the font now, which the first visitor would otherwise wait for."""
    _assets()


@cache
def _assets() -> dict[str, tuple[bytes, str]]:
    def joined(*names: str) -> bytes:
        return "\n".join(map(static_text, names)).encode()

    staff = {
        path.name: (path.read_bytes(), media_type)
        for ending, media_type in (("css", "text/css"), ("js", "text/javascript"))
        for path in sorted(TEMPLATES.glob(f"web/staff/*.{ending}"))
    }
    return staff | {
        "report.css": (joined("html/report.css"), "text/css"),
        "web.css": (_FONT_FACE.encode() + joined("html/paper.css", "web/web.css"), "text/css"),
        "web.js": (joined("html/fields.js", "web/web.js", "web/countdown.js"), "text/javascript"),
        "maths.woff2": (maths_font(), "font/woff2"),
    }


@cache
def _version() -> str:
    """Part of each asset's address, so that no browser keeps an old one after an upgrade."""
    return hashlib.sha256(b"".join(data for data, _ in _assets().values())).hexdigest()[:8]
