from pathlib import Path

import pytest

from grader.answers.answer_file import write_answer_file
from grader.issuing.generate import generate
from grader.model.parts import labelled_parts
from grader.roster.reading import read_roster
from grader.store.record import Record

MIXED = "conv.1d conv.2d backprop.step mdp.optimal mdp.return perceptron.logic conv.symbolic"


@pytest.fixture(scope="session")
def rosters():
    return Path(__file__).parents[1] / "samples" / "rosters"


@pytest.fixture(scope="session")
def issue(tmp_path_factory, rosters):
    """Issues hw3 to the sample class. By default it has two questions of 5 points."""

    def issue(head="", questions=None, roster="brightspace_grades.csv"):
        folder = tmp_path_factory.mktemp("course")
        questions = questions or '[[question]]\nexercise = "conv.1d"\npoints = 5\nrepeat = 2\n'
        (folder / "hw3.toml").write_text(f'id = "hw3"\ntitle = "HW3"\n{head}\n{questions}')
        generate(folder / "hw3.toml", read_roster(rosters / roster), folder / "out", "seed", ())
        return folder / "out"

    return issue


@pytest.fixture(scope="session")
def mixed(issue):
    return issue(questions="".join(f'[[question]]\nexercise = "{e}"\n' for e in MIXED.split()))


@pytest.fixture(scope="session")
def answers():
    """A student's answer file, right but for the labels in `wrong`."""

    def answers(folder, student, wrong=()):
        with Record(folder) as record:
            parts = labelled_parts(record.quiz, record.papers.variants(student))
        typed = {p.label: p.part.answer for p in parts if p.label not in wrong}
        return write_answer_file("hw3", student, [(p.label, p.part.kind) for p in parts], typed)

    return answers
