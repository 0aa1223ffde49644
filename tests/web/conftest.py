import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from grader.issuing.generate import generate
from grader.model.events import Submission
from grader.model.parts import labelled_parts
from grader.model.student import Student
from grader.store.record import Record
from grader.web.app import quiz_app
from grader.web.links import instructor_link

QUESTIONS = """
[[question]]
exercise = "conv.1d"
points = 2
givens = { signal = [1, 2, 3, 4, 5, 6], kernel = [-1, 1, 1], padding = "valid" }

[[question]]
exercise = "backprop.step"
points = 6
[question.givens]
x = [1, 0.5]
y = [1]
weights = [[[0.1, 0.4, -0.3], [-0.2, 0.5, 0.8]], [[0.3, -0.6, 0.9]]]
activations = ["sigmoid", "sigmoid"]
rate = 0.5

[[question]]
exercise = "backprop.symbolic"
points = 2
difficulty = "easy"
"""
NAMES = {"ada": "Ada Núñez", "bo": "<script>Bo</script>", "cy": "=Cy"}


class Site:
    """An issued quiz, and a visitor to its pages at a time that the test sets."""

    def __init__(self, folder):
        self.folder, self.now = folder, datetime(2027, 2, 1, 12, tzinfo=UTC)
        self.client = quiz_app(folder, clock=lambda: self.now).test_client()
        self.instructor = instructor_link(folder)

    def link(self, student):
        with Record(self.folder) as record:
            return record.links.of("s", student)

    def keys(self, student):
        with Record(self.folder) as record:
            parts = labelled_parts(record.quiz, record.papers.variants(student))
        return {entry.label: entry.part.answer for entry in parts}

    def attempts(self, student=None):
        with Record(self.folder) as record:
            return [s for s in record.ledger.of_kind(Submission) if student in (None, s.student)]

    def get(self, path):
        return self.client.get(path)

    def csrf(self, link):
        return re.search(r'name="csrf" value="(\w+)"', self.get(link).text)[1]

    def post(self, link, path="", form=None):
        return self.client.post(link + path, data={"csrf": self.csrf(link), **(form or {})})

    def submit(self, student, answers):
        return self.post(self.link(student), "", {"action": "submit", **answers})

    def adjust(self, student, **form):
        return self.post(self.instructor, f"/student?id={student}", form)

    def release(self):
        return self.post(self.instructor, "/release", {"sure": "on", "early": "on"})


@pytest.fixture(scope="session")
def issued(tmp_path_factory):
    """Issues each distinct quiz once."""
    folders = {}

    def issue(text):
        if text not in folders:
            course = tmp_path_factory.mktemp("course")
            (course / "hw.toml").write_text(f'title = "Homework 3"\n{text}')
            students = [Student(name, full) for name, full in NAMES.items()]
            generate(course / "hw.toml", students, course / "out", "seed", ())
            folders[text] = course / "out"
        return folders[text]

    return issue


@pytest.fixture
def make_site(issued, tmp_path):
    def make(settings="", questions=QUESTIONS):
        return Site(shutil.copytree(issued(settings + questions), tmp_path / "out"))

    return make


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture
def launch(tmp_path):
    """Runs a grader command that serves on a free port; its errors go to server.log."""
    running = []

    def start(*arguments):
        command = [sys.executable, "-m", "grader", *map(str, arguments), "--port", "0"]
        with (tmp_path / "server.log").open("a") as log:
            running.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True))
        return re.search(r"http://127\.0\.0\.1:\d+", running[-1].stdout.readline())[0]

    start.running = running
    yield start
    for process in running:
        process.kill()
        process.communicate()
