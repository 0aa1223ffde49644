"""Writes docs/gallery.md and its figures from the bank: make gallery"""

import shutil
from pathlib import Path

import grader
from grader.render.markdown import MarkdownWriter
from grader.render.question import write_question

HEAD = """\
# The bank

One variant of each exercise at medium difficulty, under the preset `cs540`. `make gallery` writes
this page. `grader solve ID` prints the worked solution; *givens* are what a quiz file can pin.

"""


def gallery():
    writer = MarkdownWriter("figures/gallery")
    bank = grader.list_exercises()
    page = [HEAD, "| ID | Title |\n|---|---|\n"]
    page += [f"| [`{e['id']}`](#{e['id'].replace('.', '')}) | {e['title']} |\n" for e in bank]
    for entry in bank:
        solved = grader.solve(entry["id"], seed=1)
        question = write_question(solved.exercise, solved.variant)
        page.append(f"\n## {entry['id']}\n\n")
        for field in ("givens", "conventions", "mistakes"):
            if names := ", ".join(f"`{name}`" for name in entry[field]):
                page.append(f"- *{field.capitalize()}:* {names}\n")
        blocks = [question.stem, *(f"**({t.letter})** {t.prompt}" for t in question.parts)]
        page += ["\n", writer.prose("\n\n".join(blocks), question.figures)]
    return {"gallery.md": "".join(page).encode(), **writer.files}


if __name__ == "__main__":
    docs = Path(__file__).parent
    shutil.rmtree(docs / "figures", ignore_errors=True)
    (docs / "figures").mkdir()
    for name, data in gallery().items():
        (docs / name).write_bytes(data)
