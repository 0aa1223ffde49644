import random
import re

import numpy as np
import pytest

from grader.authoring.simulate import simulated_answers
from grader.grading.grades import each_grade
from grader.issuing.generate import generate
from grader.model.student import numbered_students
from grader.reports.report import class_report
from grader.reports.statistics import PartStatistics
from grader.store.record import Record
from grader.web.attempts import submit

EXERCISES = "perceptron.logic backprop.step conv.1d pool.1d mdp.return q.updates".split()
PAIR = r'"pair"><td><bdi>(s\d+)</bdi></td><td><bdi>(s\d+)<'


def test_planted_copiers_are_found_and_nobody_else(tmp_path):
    quiz = tmp_path / "quiz.toml"
    questions = "".join(f'[[question]]\nexercise = "{name}"\n' for name in EXERCISES)
    quiz.write_text(f'title = "<script>"\n{questions}')
    generate(quiz, numbered_students(300), tmp_path / "out", "seed", ())
    rng = random.Random(1)
    with Record(tmp_path / "out") as record:
        students = record.people.all()
        answers = {
            s.id: simulated_answers(record.own.exercise, record.papers.variants(s.id), rng)
            for s in students
        }
        chosen = rng.sample(sorted(answers), 20)
        planted = set(zip(chosen[:10], chosen[10:], strict=True))
        answers |= {copier: answers[source] for copier, source in planted}
        with record.writing():
            for student in students:
                submit(record, student, answers[student.id], paper=1)
        page = class_report(record, each_grade(record))
    found = set(re.findall(PAIR, page))
    assert found <= planted
    assert len(found) >= 9
    assert page.count('"slip-row"') == 15  # the commonest named mistakes
    assert "<script>" not in page


def test_discrimination_is_pearsons_correlation():
    x, y = np.random.default_rng(0).random((2, 50))
    part = PartStatistics()
    for pair in zip(x, x + y, strict=True):
        part.add(*pair)
    assert part.discrimination == pytest.approx(np.corrcoef(x, x + y)[0, 1])


def report_on(tmp_path, exercises, copied):
    """A class of 150 with every answer right, but that s001 takes `copied` questions from s002."""
    quiz = tmp_path / "quiz.toml"
    quiz.write_text("".join(f'[[question]]\nexercise = "{name}"\n' for name in exercises))
    generate(quiz, numbered_students(150), tmp_path / "out", "seed", ())
    with Record(tmp_path / "out") as record:
        copier, source, *_ = students = record.people.all()

        def key(student):
            variants = record.papers.variants(student.id)
            return simulated_answers(record.own.exercise, variants, random.Random(0), skill=1)

        answers = {student.id: key(student) for student in students}
        answers[copier.id] |= {k: v for k, v in answers[source.id].items() if k[0] in copied}
        with record.writing():
            for student in students:
                submit(record, student, answers[student.id], paper=1)
        return class_report(record, each_grade(record))


@pytest.mark.parametrize("others", [[], ["perceptron.logic", "conv.1d", "mdp.return"]])
def test_two_copied_questions_are_found(tmp_path, others):
    page = report_on(tmp_path, ["backprop.step", "q.updates", *others], "12")
    assert re.findall(PAIR, page) == [("s001", "s002")]
    assert "at least 2 whole questions" in page


def test_the_report_says_what_a_quiz_cannot_show(tmp_path):
    page = report_on(tmp_path, ["mdp.return", "mdp.symbolic-value"], "12")
    assert "This quiz cannot show copying" in page
    assert "no trace in question 2" in page
