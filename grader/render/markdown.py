"""A paper as Markdown in GitHub's dialect, with its figures as SVG files."""

import re
from pathlib import Path
from textwrap import indent
from urllib.parse import quote

from markupsafe import Markup

from grader.figures.canvas import Figure
from grader.render.formats import View
from grader.render.markup import mathml, tidy
from grader.render.outline import outline
from grader.render.pages import fill_frame, read_asset
from grader.render.paper import Paper
from grader.render.prose import Writer

_SYNTAX = re.compile(r"[\\`*_\[\]<>|$~#&]|^[-+](?= )|(?<=^\d)[.)](?= )")


def write(paper: Paper, view: View, stem: str) -> dict[str, bytes]:
    writer, frames = MarkdownWriter(stem), paper.heading.frames

    def asset(name: str) -> Markup:
        writer.files[Path(name).name] = read_asset(frames, name)
        return Markup(quote(Path(name).name))

    shown = outline(paper, view, writer)
    source = fill_frame("md/paper.md", frames, _text, paper=shown, asset=asset)
    return {f"{stem}.md": source.encode(errors="replace"), **writer.files}


def _text(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", re.sub(r"[\r\n]+\s*", " ", text))


class MarkdownWriter(Writer):
    wrappers = {
        "Paragraph": "{}\n\n",
        "Heading": "**{}**\n\n",
        "Emphasis": "*{}*",
        "Strong": "**{}**",
        "HardBreak": "\\\n",
        "Rule": "---\n\n",
    }

    def __init__(self, stem: str) -> None:
        self.stem = stem
        self.files: dict[str, bytes] = {}

    def wrap(self, name: str, body: str) -> str:
        if name == "BlockQuote":
            return indent(body.strip(), "> ", lambda _: True) + "\n\n"
        return super().wrap(name, body.strip() if name == "Paragraph" else body)

    def text(self, text: str) -> str:
        return _text(text)

    def code(self, text: str, block: bool = False) -> str:
        fence = "`" * max([2 * block, *map(len, re.findall("`+", text))]) + "`"
        return f"{fence}text\n{text.rstrip()}\n{fence}\n\n" if block else f"{fence} {text} {fence}"

    def maths(self, latex: str, display: bool = False) -> str:
        mathml(latex, display)  # raises for a typo
        # GitHub refuses \operatorname. Its backtick forms keep Markdown out of the maths.
        body = re.sub(r"\\operatorname\*?\{([^{}]*)\}", r"\\mathop{\\mathrm{\1}}", tidy(latex))
        return f"\n\n```math\n{body}\n```\n\n" if display else f"$`{' '.join(body.split())}`$"

    def figure(self, figure: Figure) -> str:
        name = f"{self.stem}-figure-{len(self.files) + 1}.svg"
        # On white, so that it also reads in a dark theme.
        white = figure.svg.replace("<svg ", '<svg style="background:#fff" ', 1)
        self.files[name] = white.encode()
        return f"![{_text(figure.alt)}]({quote(name)})"

    def link(self, address: str, body: str) -> str:
        return f"[{body}](<{address}>)"

    def items(self, items: list[str], start: int | None) -> str:
        marks = ["- " if start is None else f"{start + n}. " for n in range(len(items))]
        pairs = zip(marks, items, strict=True)
        lines = [mark + indent(item, " " * len(mark)).strip() for mark, item in pairs]
        return "\n" + "\n".join(lines) + "\n\n"

    def table(self, rows: list[list[str]]) -> str:
        lines = [rows[0], [":-:"] * len(rows[0]), *rows[1:]]
        return "".join([f"| {' | '.join(line)} |\n" for line in lines]) + "\n"
