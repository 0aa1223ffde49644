import io

import pytest
from pypdf import PdfReader

from grader.answers.kinds import Numeric
from grader.exercise.bank import load_exercise
from grader.exercise.model import Part
from grader.exercise.variants import Request, make_variant
from grader.render.paper import Heading, Paper
from grader.render.question import PartText, QuestionText, write_question


@pytest.fixture
def make_paper():
    """From questions of the bank, or from a stem and the kinds of its parts."""

    def make(*questions, stem="Work it out.", kinds=None, name="Ada", **heading):
        if not questions:
            parts = [
                PartText(Part("x", kind, (86420.0,)), chr(97 + n), "Give it.", "HINT", "WORKING")
                for n, kind in enumerate(kinds or [Numeric()])
            ]
            questions = [QuestionText("Sample", "own/sample.py", stem, parts)]
        labels = [f"{n}{p.letter}" for n, q in enumerate(questions, 1) for p in q.parts]
        top = Heading("hw3", "Homework 3", **heading)
        return Paper(top, "s001", name, list(questions), dict.fromkeys(labels, 1))

    return make


@pytest.fixture
def question():
    def make(name, difficulty="medium", **givens):
        exercise = load_exercise(name)
        variant = make_variant(exercise, "render", Request(difficulty, pinned=givens))
        return write_question(exercise, variant)

    return make


@pytest.fixture
def pdf_pages():
    return lambda data: [page.extract_text() for page in PdfReader(io.BytesIO(data)).pages]
