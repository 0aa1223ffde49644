"""Markdown and LaTeX maths as HTML and MathML."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape, unescape

import pyromark
from math_core import LatexError, LatexToMathML

from grader.errors import ExerciseError
from grader.figures.canvas import Figure

MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES)
_CONVERTER = LatexToMathML(fancy_error=False)
_MATHS = re.compile(r'<span class="math math-(inline|display)">(.*?)</span>', re.DOTALL)
_FIGURE = re.compile(r'<p><img src="figure:(\d+)" alt="" /></p>')


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool = False) -> str:
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ExerciseError(f"The maths ${latex}$ cannot be typeset: {error}") from None


def to_html(markdown: str, figures: Sequence[Figure] = ()) -> str:
    html = _MATHS.sub(lambda m: mathml(unescape(m[2]), m[1] == "display"), MARKDOWN.html(markdown))
    return _FIGURE.sub(lambda m: _figure(figures[int(m[1])]), html)


def _figure(figure: Figure) -> str:
    return f'<div class="figure" role="img" aria-label="{escape(figure.alt)}">{figure.svg}</div>'
