"""A paper as LaTeX, with its figures as PDF files."""

import re
from pathlib import Path

from markupsafe import Markup

from grader.figures.canvas import Figure
from grader.render import raster
from grader.render.formats import View
from grader.render.markup import mathml, tidy
from grader.render.outline import outline
from grader.render.pages import fill_frame, read_asset
from grader.render.paper import Paper
from grader.render.prose import Writer

_SIGNS = {
    **dict(zip("−×·≤≥≠≈→←↑↓∞∂∇∈√′±", (
        r"- \times \cdot \le \ge \ne \approx \to \leftarrow \uparrow \downarrow \infty \partial "
        r"\nabla \in \surd {}' \pm"
    ).split(), strict=True)),
    **dict(zip("αβγδεζηθκλμνξπρστφχψωΔΘΛΣΦΩ", (
        r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \kappa \lambda \mu \nu \xi \pi "
        r"\rho \sigma \tau \varphi \chi \psi \omega \Delta \Theta \Lambda \Sigma \Phi \Omega"
    ).split(), strict=True)),
    **{digit: f"{{}}_{n}" for n, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{digit: f"{{}}^{n}" for n, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}  # fmt: skip
_MATHS = str.maketrans({sign: rf"\ensuremath{{{name}}}" for sign, name in _SIGNS.items()})
_TEXT = _MATHS | str.maketrans(
    {c: "\\" + c for c in "#$%&_{}"}
    | {c: f"{{{c}}}" for c in "[]*-`"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {chr(n): " " for n in (*range(32), *range(127, 160))}
)
_FOREIGN = re.compile(r"[^\x00-\x7f–—‘’“”…]")


def write(paper: Paper, view: View, stem: str) -> dict[str, bytes]:
    writer, frames = _Latex(stem), paper.heading.frames

    def asset(name: str) -> Markup:
        writer.files[Path(name).name] = read_asset(frames, name)
        return Markup(Path(name).name)

    shown = outline(paper, view, writer)
    source = fill_frame("tex/paper.tex", frames, _text, paper=shown, asset=asset)
    return {f"{stem}.tex": source.encode(errors="replace"), **writer.files}


def _text(text: str) -> str:
    """pdfLaTeX stops at a character that it does not know, so the frame checks each one."""
    return _FOREIGN.sub(r"\\letter{\g<0>}", text.translate(_TEXT))


class _Latex(Writer):
    wrappers = {
        "Paragraph": "{}\n\n",
        "Heading": "\\textbf{{{}}}\n\n",
        "BlockQuote": "\\begin{{quote}}\n{}\\end{{quote}}\n\n",
        "Emphasis": r"\emph{{{}}}",
        "Strong": r"\textbf{{{}}}",
        "HardBreak": "\\newline\n",
        "Rule": "\\hrule\n\n",
    }

    def __init__(self, stem: str) -> None:
        self.stem = stem
        self.files: dict[str, bytes] = {}

    def text(self, text: str) -> str:
        return _text(text)

    def code(self, text: str, block: bool = False) -> str:
        lines = "\\newline\n".join([rf"\texttt{{{_text(line)}}}" for line in text.splitlines()])
        return rf"\leavevmode{lines}" + "\n\n" * block

    def maths(self, latex: str, display: bool = False) -> str:
        mathml(latex, display)  # a typo is found now, not when someone compiles the file
        body = tidy(latex).translate(_MATHS)
        return f"\n\\fitted{{{body}}}\n" if display else rf"\({body}\)"

    def figure(self, figure: Figure) -> str:
        name = f"{self.stem}-figure-{len(self.files) + 1}.pdf"
        self.files[name] = raster.pdf(figure)
        return f"% {' '.join(figure.alt.split())}\n\\drawing{{{name}}}"

    def link(self, address: str, body: str) -> str:
        return rf"{body} (\texttt{{{_text(address)}}})"

    def items(self, items: list[str], start: int | None) -> str:
        marks = ["" if start is None else f"[{start + n}.]" for n in range(len(items))]
        body = "".join(map("\\item{} {}\n".format, marks, items))
        return f"\\begin{{itemize}}\n{body}\\end{{itemize}}\n\n"

    def table(self, rows: list[list[str]]) -> str:
        head, *body = [" & ".join(row) + " \\\\\n" for row in rows]
        return (
            f"\\begin{{longtable}}{{{'c' * len(rows[0])}}}\n\\hline\n{head}\\hline\\endhead\n"
            f"{''.join(body)}\\hline\n\\end{{longtable}}\n\n"
        )
