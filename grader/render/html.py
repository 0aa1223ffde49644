"""A paper as one HTML file."""

from html import escape

from grader.render.formats import View
from grader.render.markup import mathml, to_html
from grader.render.paper import Paper


def write(paper: Paper, view: View, stem: str) -> dict[str, bytes]:
    page = [f'<!doctype html><meta charset="utf-8"><h1>{escape(paper.heading.title)}</h1>']
    for number, question in enumerate(paper.questions, 1):
        page += [f"<h2>{number}. {question.title}</h2>", to_html(question.stem, question.figures)]
        for text in question.parts:
            page.append(to_html(f"**({text.letter})** {text.prompt}", question.figures))
            if marked := paper.marks.get(f"{number}{text.letter}"):
                page.append(f"<p>{escape(marked.typed)}: {escape(marked.mark.feedback)}</p>")
            if view in ("solution", "released"):
                page.append(to_html(text.solution, question.figures))
                page.append(mathml(text.part.kind.latex(text.part.key)))
    return {f"{stem}.html": "".join(page).encode()}
