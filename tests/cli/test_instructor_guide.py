"""Runs the guide's commands, on the files that the guide shows."""

import csv
import re
import shlex
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_one_week_of_a_course(classroom, clock):
    clock("2027-02-08T12:00Z")
    guide = (DOCS / "instructor-guide.md").read_text(encoding="utf-8")
    for kind, name, body in re.findall(r'```(\w+)(?: title="(.*)")?\n((?:.*\n)*?)```', guide):
        if name:
            classroom.write(name, body)
        elif kind == "sh":
            for line in body.splitlines():
                program, *args = shlex.split(line)
                assert program == "grader"
                classroom.run(*args)
        else:
            assert body in classroom.run("grade", "hw3", "submissions").stdout
    with open("results/grades.csv", encoding="utf-8-sig", newline="") as file:
        scores = {row["id"]: row["score"] for row in csv.DictReader(file)}
    assert scores == {"s101": "2", "s102": "1", "s103": "2", "s104": ""}
    assert Path("report.html").exists() and Path("upload.csv").exists()


def test_the_quiz_file_pages_example_is_issued(classroom):
    page = (DOCS / "quiz-file.md").read_text(encoding="utf-8")
    classroom.write("q.toml", re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    classroom.run("generate", "q.toml", "--students", "1", "--out", "hw3", "--format", "none")
    assert len(classroom.shown()[0]["questions"]) == 5
