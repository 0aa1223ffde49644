import re
import shutil
import subprocess
import sys
import threading

import exam_room
import pytest
from site_visitor import Site
from tabs import Network, Silent
from werkzeug.serving import make_server

from grader.issuing.generate import generate
from grader.model.student import Student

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
givens = { activations = ["tanh", "sigmoid"] }
"""
NAMES = {"ada": "Ada Núñez", "bo": "<script>Bo</script>", "cy": "=Cy"}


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


@pytest.fixture
def network(site):
    network = Network(site)
    server = make_server("127.0.0.1", 0, network, threaded=True, request_handler=Silent)
    network.address = f"http://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    yield network
    network.over.set()
    server.shutdown()


@pytest.fixture(scope="session")
def issued_exam(tmp_path_factory):
    return exam_room.issue(tmp_path_factory.mktemp("exam"))


@pytest.fixture
def room(issued_exam, tmp_path):
    return exam_room.Room(issued_exam, tmp_path / "out")
