"""Figures for places that take no SVG."""

from grader.figures.canvas import Figure
from grader.render.compiler import compile_typst, literal


def png(figure: Figure) -> bytes:
    """On white, at twice the figure's size in pixels."""
    return compile_typst(_alone(figure), format="png", ppi=192)


def pdf(figure: Figure) -> bytes:
    return compile_typst(_alone(figure), format="pdf", pdf_tags=False)


def _alone(figure: Figure) -> str:
    return (
        "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n"
        f"#image(bytes({literal(figure.svg)}), width: {figure.width * 0.75}pt)"
    )
