"""A question's Markdown as HTML that a platform keeps: no style sheet, and figures as files."""

import hashlib
import re
from collections.abc import Sequence
from html import escape

from grader.figures.canvas import Figure
from grader.render.markup import HtmlWriter, mathml
from grader.render.prose import Writer

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class PlatformHtml(HtmlWriter):
    """Collects in `images`, by file name, the figures that the text cites."""

    def __init__(self, folder: str, suffix: str, tex: bool) -> None:
        super().__init__()
        self.folder, self.suffix, self.tex = folder, suffix, tex
        self.images: dict[str, Figure] = {}

    def prose(self, markdown: str, figures: Sequence[Figure] = ()) -> str:
        # Remembered text would cite a figure without collecting it.
        if "figure:" in markdown:
            return Writer.prose(self, markdown, figures)
        return super().prose(markdown)

    def table(self, rows: list[list[str]]) -> str:
        head = "".join(f'<th scope="col">{cell}</th>' for cell in rows[0])
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows[1:])
        return f'<table border="1" cellpadding="4"><tr>{head}</tr>{body}</table>\n'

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
