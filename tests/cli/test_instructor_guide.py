"""Runs the guide's commands, on the files that the guide shows."""

import csv
import re
import shlex
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from http.client import HTTPConnection
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_a_term(classroom, clock):
    guide = (DOCS / "instructor-guide.md").read_text(encoding="utf-8")
    steps = r'## (\d+ \w+):|```(\w+)(?: title="(.*)")?\n((?:.*\n)*?)```'
    for day, kind, name, body in re.findall(steps, guide):
        if day:
            clock(f"{datetime.strptime(f'{day} 2027', '%d %B %Y'):%Y-%m-%d}T18:00Z")
        elif name:
            classroom.write(name, body)
        elif kind == "sh":
            for line in body.splitlines():
                said = run(classroom, line)
        else:
            assert body in said
    assert Path("links.csv").read_text().count("https://quiz.example.edu/s/") == 3
    header, *rows = csv.reader(Path("upload.csv").read_text().splitlines())
    assert header[-2:] == ["Homework 1", "Midterm"]
    assert [row[-2:] for row in rows] == [["2", "10"], ["1", "10"], ["2", "5"], ["", "10"]]
    assert "4 of 4 students have a total. Mean 75%" in Path("report.html").read_text()


def run(classroom, line):
    command, _, out = line.partition(" > ")
    program, *args = shlex.split(command)
    assert program == "grader"
    if args[0] == "serve":
        return serve(args)
    said = classroom.run(*args).stdout
    if out:
        classroom.write(out, said)
    return said


def serve(args):
    command = [sys.executable, "-m", "grader", *args, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1]
            with closing(HTTPConnection("127.0.0.1", int(port))) as connection:
                connection.request("GET", "/staff")
                assert connection.getresponse().status == 401
        finally:
            server.terminate()


def test_the_quiz_file_pages_example_is_issued(classroom):
    page = (DOCS / "quiz-file.md").read_text(encoding="utf-8")
    classroom.write("q.toml", re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    classroom.run("generate", "q.toml", "--students", "1", "--out", "hw3", "--format", "none")
    assert len(classroom.shown()[0]["questions"]) == 5
