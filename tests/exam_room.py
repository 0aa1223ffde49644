"""A course with a released homework and a supervised exam, at a time that the test sets."""

import re
import shutil
from datetime import UTC, datetime, timedelta

from site_visitor import Site

import grader
from grader.grading.grades import grade_student
from grader.store.course import CourseRecord

COURSE = """
id = "cs"
title = "CS 540"
timezone = "UTC"
[[group]]
quizzes = ["hw.toml", "exam.toml"]
"""
HOMEWORK = '[[question]]\nexercise = "mdp.return"\n'
# The keys are 1a: 8642.75 for 3 points, and 2a: [7311, 7312] for 1 point.
EXAM = """
title = "Midterm"
opens = 2027-02-01T09:00:00
due = 2027-02-01T11:00:00
[policy]
time_limit = 60
room_code = true
[[question]]
exercise = "mdp.return"
points = 3
givens = { rewards = [4321, 8642, 3], gamma = 0.5 }
[[question]]
exercise = "conv.1d"
givens = { signal = [3655, 3656, 3656], kernel = [1, 1], padding = "valid" }
"""
QUESTION_WORDS = ("4321", "3655", "mdp.return", "conv.1d", "kernel", "discount")
KEYS = {"1a": "8642.75", "2a": "[7311, 7312]"}
SHEET, PROCTOR = "/q/exam", "/staff/q/exam/proctor"
OPENS = datetime(2027, 2, 1, 9, tzinfo=UTC)


def issue(folder, policy=""):
    exam = EXAM.replace("[policy]", f"[policy]\n{policy}")
    for name, text in {"course": COURSE, "hw": HOMEWORK, "exam": exam}.items():
        (folder / f"{name}.toml").write_text(text)
    students = [grader.Student("ada", "Ada Núñez"), grader.Student("bo", "<i>Bo</i>")]
    grader.generate(folder / "course.toml", students, folder / "out", "seed", ())
    return folder / "out"


class Room(Site):
    def __init__(self, issued, folder):
        super().__init__(shutil.copytree(issued, folder), OPENS)

    def at(self, minutes):
        self.now = OPENS + timedelta(minutes=minutes)

    def course(self):
        return CourseRecord(self.folder, clock=lambda: self.now)

    def code(self):
        self.get(self.instructor)
        return re.search(r'id="code"[^>]*>([\d ]+)<', self.get("/staff/q/exam/code").text)[1]

    def seats(self):
        """The proctor's table, a line of text for each student."""
        self.get(self.instructor)
        rows = re.findall(r'(?s)<tr><th scope="row">.*?</tr>', self.get(PROCTOR).text)
        return [" ".join(re.sub("<.*?>", " ", row).split()) for row in rows]

    def score(self, student):
        with self.course() as course:
            record = course.record("exam")
            return grade_student(record, record.people.find(student)).score


class Laptop:
    """A student's browser. `seen` is all that the server has sent it."""

    def __init__(self, room, student):
        self.room, self.client, self.seen = room, room.app.test_client(), []
        self.get(room.link(student))
        self.csrf = re.search(r'name="csrf" value="(\w+)"', self.get(SHEET).text)[1]

    def get(self, path):
        return self._kept(self.client.get(path, follow_redirects=True))

    def post(self, path, **form):
        data = {"csrf": self.csrf, **form}
        return self._kept(self.client.post(path, data=data, follow_redirects=True))

    def start(self, code=None):
        return self.post(f"{SHEET}/start", code=self.room.code() if code is None else code)

    def save(self, answers):
        return self.post(f"{SHEET}/read", **answers)

    def _kept(self, reply):
        self.seen += [f"{step.headers}{step.text}" for step in (*reply.history, reply)]
        return reply
