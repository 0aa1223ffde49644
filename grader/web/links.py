"""The private links of a quiz."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from grader.course.record import Record
from grader.course.results import spreadsheet_text
from grader.web import store


def student_links(folder: Path, url: str = "", revoke: Sequence[str] = ()) -> str:
    """CSV with a row for each student; or only for those in `revoke`, who get new links."""
    with Record(folder) as record:
        if revoke:
            with store.writing(record):
                students = list({s.id: s for s in map(record.student, revoke)}.values())
                for student in students:
                    store.renew_link(record, student)
        else:
            students = [student for student in record.students() if not student.dropped]
    rows = [["id", "name", "email", "link"]]
    for student in students:
        email = student.identifiers.get("email", student.id if "@" in student.id else "")
        rows.append([student.id, student.name, email, f"{url}/s/{student.token}"])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_text, row) for row in rows)
    return text.getvalue()


def instructor_link(folder: Path, revoke: bool = False) -> str:
    """The path of the instructor's page. Its secret is made on first use."""
    with Record(folder) as record, store.writing(record):
        secret = None if revoke else store.instructor_secret(record)
        return f"/i/{secret or store.renew_instructor_secret(record)}"
