"""A question's Markdown as HTML that a platform keeps: no style sheet, and figures as files."""

import hashlib
import re
from html import escape

from grader.figures.canvas import Figure
from grader.render.markup import _Html, mathml

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class PlatformHtml(_Html):
    """Collects in `images`, by file name, the figures that the text cites."""

    def __init__(self, folder: str, suffix: str, tex: bool) -> None:
        self.folder, self.suffix, self.tex = folder, suffix, tex
        self.images: dict[str, Figure] = {}

    def maths(self, latex: str, display: bool = False) -> str:
        if not self.tex:
            return mathml(latex, display)
        return (r"\[{}\]" if display else r"\({}\)").format(escape(latex, quote=False))

    def figure(self, figure: Figure) -> str:
        name = digest(figure.svg) + self.suffix
        self.images[name] = figure
        alt = escape(figure.alt)
        return f'<img src="{self.folder}/{name}" alt="{alt}" width="{figure.width:.0f}">'


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def xml_text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text), quote=False)
