"""A paper as one HTML file that needs no other."""

import hashlib
import mimetypes
from base64 import b64encode
from functools import cache

from markupsafe import Markup

from grader.answers.answer_file import write_answer_file
from grader.render.fonts import maths_font
from grader.render.formats import View
from grader.render.markup import HTML
from grader.render.outline import outline
from grader.render.pages import fill_frame, read_asset, static_text
from grader.render.paper import Paper
from grader.render.question import QuestionText


def write(paper: Paper, view: View, stem: str) -> dict[str, bytes]:
    frames = paper.heading.frames

    def asset(name: str) -> str:
        return _data_address(read_asset(frames, name), mimetypes.guess_type(name)[0] or "")

    page = fill_frame(
        "html/paper.html",
        frames,
        None,
        paper=outline(paper, view, HTML),
        style=style(),
        script=static_text("html/fields.js") + static_text("html/sheet.js"),
        blank=_blank(paper) if view == "sheet" else "",
        fingerprint=_fingerprint(paper),
        asset=asset,
    )
    return {f"{stem}.html": page.encode(errors="replace")}


@cache
def style() -> Markup:
    """paper.css with the maths font inside it."""
    font = _data_address(maths_font(), "font/woff2")
    face = f'@font-face {{ font-family: "Sheet Math"; src: url({font}); }}\n'
    return Markup(face) + static_text("html/paper.css")


def _blank(paper: Paper) -> str:
    kinds = [
        (f"{number}{text.letter}", text.part.kind)
        for number, question in enumerate(paper.questions, 1)
        for text in question.parts
    ]
    return write_answer_file(paper.heading.quiz, paper.student, kinds)


def _fingerprint(paper: Paper) -> str:
    """Tells apart the drafts of two quizzes that have one ID. It is made of the questions alone."""
    asked = [(q.stem, [part.prompt for part in q.parts], _cited(q)) for q in paper.questions]
    return hashlib.sha256(ascii(asked).encode()).hexdigest()[:16]


def _cited(question: QuestionText) -> list[str]:
    figures = enumerate(question.figures)
    return [figure.alt for number, figure in figures if f"figure:{number})" in question.stem]


def _data_address(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"
