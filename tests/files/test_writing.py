"""A failure leaves the old file or the new one."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", ["report hw3 --out R/report.html", "grade hw3 --out R"])
def test_a_full_disk_cuts_no_file_off(classroom, command):
    classroom.issue()
    classroom.grade(classroom.answers("a.txt", "sam"))
    classroom.run(*command.split())
    before = files("R")

    def cramp():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    run = [sys.executable, "-B", "-m", "grader", *command.split()]
    result = subprocess.run(run, preexec_fn=cramp, capture_output=True, text=True)
    assert result.returncode == 2 and "too large" in result.stderr
    assert files("R") == before


def test_a_killed_export_leaves_no_keys_behind(classroom):
    classroom.issue()
    classroom.write("out/bank.xml", "<quiz/>")
    Path("scratch").mkdir()
    script = (
        "import os, grader, pathlib, grader.platforms.moodle as moodle\n"
        "moodle._category = lambda *_: os.kill(os.getpid(), 9)\n"
        "grader.export(pathlib.Path('hw3'), 'moodle', pathlib.Path('out/bank.xml'))"
    )
    result = subprocess.run([sys.executable, "-c", script], env=os.environ | {"TMPDIR": "scratch"})
    assert result.returncode == -signal.SIGKILL
    assert os.listdir("out") == ["bank.xml"] and not os.listdir("scratch")
    assert Path("out/bank.xml").read_text() == "<quiz/>"


def test_redirected_output_is_utf8_whatever_the_code_page(classroom):
    from grader import Student

    classroom.issue(students=[Student("s1", "李 δ")])
    assert "李 δ" in classroom.process("show", "hw3", PYTHONIOENCODING="cp1252").stdout
