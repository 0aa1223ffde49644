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
    found = set(re.findall(r'"pair"><td><bdi>(s\d+)</bdi></td><td><bdi>(s\d+)<', page))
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
