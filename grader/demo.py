"""The whole loop on a simulated class."""

import csv
import random
import shutil
from importlib.resources import as_file, files
from itertools import cycle
from pathlib import Path

from grader.answers.answer_file import write_answer_file
from grader.authoring.simulate import simulated_answers
from grader.errors import InputError
from grader.issuing.generate import generate
from grader.model.parts import labelled_parts
from grader.model.student import numbered_students
from grader.store.record import Record
from grader.web.attempts import submit

CLASS_SIZE = 24
_MARKER = ".grader-demo"


def issue_demo(folder: Path) -> None:
    """Issues a quiz in `folder`/issued, and answers it on the web, in files and in a table."""
    if (folder / _MARKER).exists():
        for made in ("issued", "submissions", "results"):
            shutil.rmtree(folder / made, ignore_errors=True)
    elif folder.exists() and any(folder.iterdir()):
        raise InputError("This folder holds other files. Name a new or empty one.", folder)
    (folder / "submissions").mkdir(parents=True)
    (folder / _MARKER).touch()
    with as_file(files("grader.templates") / "demo.toml") as quiz:
        shutil.copyfile(quiz, folder / "quiz.toml")
    generate(folder / "quiz.toml", numbered_students(CLASS_SIZE), folder / "issued", "demo")

    rng, rows = random.Random(0), []
    with Record(folder / "issued") as record:
        # The last student hands nothing in.
        for route, student in zip(cycle(("file", "web", "table")), record.people.all()[:-1]):
            variants, skill = record.papers.variants(student.id), rng.uniform(0.3, 0.95)
            answers = simulated_answers(record.own.exercise, variants, rng, skill)
            if route == "web":
                submit(record, student, {label: x for label, x in answers.items() if x}, paper=1)
            elif route == "table":
                rows.append({"student": student.id, **answers})
            else:
                parts = labelled_parts(record.quiz, variants)
                kinds = [(item.label, item.part.kind) for item in parts]
                text = write_answer_file(record.quiz.id, student.id, kinds, answers)
                (folder / "submissions" / f"{student.id}.txt").write_text(text, encoding="utf-8")
    with (folder / "paper.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(dict.fromkeys(label for row in rows for label in row)))
        table.writeheader()
        table.writerows(rows)
