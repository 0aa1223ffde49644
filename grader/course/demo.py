"""The whole loop on a simulated class."""

import random
import shutil
from importlib.resources import as_file, files
from pathlib import Path

from grader.answers.answer_file import write_answer_file
from grader.course.generate import generate
from grader.course.parts import labelled_parts
from grader.course.record import Record
from grader.course.simulate import simulated_answers
from grader.course.students import numbered_students
from grader.errors import InputError

CLASS_SIZE = 24
_MARKER = ".grader-demo"


def issue_demo(folder: Path) -> None:
    """Issues a quiz in `folder`/issued, and answers it in `folder`/submissions."""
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

    rng = random.Random(0)
    with Record(folder / "issued") as record:
        for student in record.students()[:-1]:  # the last one hands nothing in
            variants = record.variants(student.id)
            answers = simulated_answers(record, variants, rng, skill=rng.uniform(0.3, 0.95))
            kinds = [(item.label, item.part.kind) for item in labelled_parts(record.quiz, variants)]
            text = write_answer_file(record.quiz.id, student.id, kinds, answers)
            (folder / "submissions" / f"{student.id}.txt").write_text(text, encoding="utf-8")
