"""A visitor to an issued quiz's pages, with no browser."""

import re
from datetime import UTC, datetime

from grader.model.events import Submission
from grader.model.parts import labelled_parts
from grader.store.record import Record
from grader.web.app import quiz_app
from grader.web.links import instructor_link


class Site:
    """An issued quiz, and a visitor to its pages at a time that the test sets."""

    def __init__(self, folder, now=datetime(2027, 2, 1, 12, tzinfo=UTC)):
        """With no `now`, it goes by the same clock as the commands."""
        self.folder, self.now = folder, now
        self.client = quiz_app(folder, clock=lambda: self.now or datetime.now(UTC)).test_client()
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
