"""A visitor to an issued quiz's pages, with no browser."""

import re
from datetime import UTC, datetime

from grader.model.events import Submission
from grader.model.parts import labelled_parts
from grader.store.course import CourseRecord
from grader.store.record import Record
from grader.web.app import course_app
from grader.web.links import instructor_link


class Site:
    """An issued quiz or course, and visitors to its pages at a time that the test sets.

    Each link has its own browser. A path with no link is opened in the one that was used last.
    """

    def __init__(self, folder, now=datetime(2027, 2, 1, 12, tzinfo=UTC)):
        """With no `now`, it goes by the same clock as the commands."""
        self.folder, self.now = folder, now
        self.app = course_app(folder, clock=lambda: self.now or datetime.now(UTC))
        self.client, self._browsers = self.app.test_client(), {}
        self.instructor = instructor_link(folder)

    def link(self, student):
        with CourseRecord(self.folder) as course:
            return course.links.of("s", student)

    def keys(self, student, quiz=None):
        with Record(self.folder, quiz) as record:
            parts = labelled_parts(record.quiz, record.papers.variants(student))
        return {entry.label: entry.part.answer for entry in parts}

    def attempts(self, student=None, quiz=None):
        with Record(self.folder, quiz) as record:
            return [s for s in record.ledger.of_kind(Submission) if student in (None, s.student)]

    def browser(self, link):
        self.client = self._browsers.setdefault(link, self.app.test_client())
        return self.client

    def get(self, path):
        link = re.match(r"/[si]/[^/?]+", path)
        return (self.browser(link[0]) if link else self.client).get(path, follow_redirects=True)

    def csrf(self, link):
        return re.search(r'name="csrf" value="(\w+)"', self.get(link).text)[1]

    def post(self, link, path="", form=None):
        """`path` is a whole one, or one below the page on which the link lands."""
        data = {"csrf": self.csrf(link), **(form or {})}
        if not path.startswith(("/staff", "/q/", "/practice")):
            path = self.client.get(link).location + path
        reply = self.client.post(path, data=data)
        if reply.status_code == 303 and re.fullmatch(r"/q/[^/]+", reply.location):
            return self.client.get(reply.location)  # the sheet, which says why it was refused
        return reply

    def submit(self, student, answers, quiz=None):
        form = {"action": "submit", "sure": "on", **answers}
        return self.post(self.link(student), f"/q/{quiz}" if quiz else "", form)

    def listed(self, path):
        """Each student's score in a quiz's class list, by ID and in the page's order."""
        row = r'(?s)<th scope="row"><a href="[^"]*id=([^"]*)">.*?score">(.*?)<'
        return dict(re.findall(row, self.get(path).text))

    def adjust(self, student, **form):
        return self.post(self.instructor, f"/student?id={student}", form)

    def release(self):
        return self.post(self.instructor, "/release", {"sure": "on", "early": "on"})
