"""The private links of a quiz."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from grader.files.writing import spreadsheet_text
from grader.store.people import INSTRUCTOR
from grader.store.record import Record


def student_links(folder: Path, url: str = "", revoke: Sequence[str] = ()) -> str:
    """CSV with a row for each student; or only for those in `revoke`, who get new links."""
    with Record(folder) as record:
        if revoke:
            with record.writing():
                students = list({s.id: s for s in map(record.people.find, revoke)}.values())
                for student in students:
                    record.links.renew("s", student.id)
        else:
            students = [student for student in record.people.all() if not student.dropped]
        rows = [["id", "name", "email", "link"]]
        for student in students:
            email = student.identifiers.get("email", student.id if "@" in student.id else "")
            link = f"{url}{record.links.of('s', student.id)}"
            rows.append([student.id, student.name, email, link])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_text, row) for row in rows)
    return text.getvalue()


def instructor_link(folder: Path, revoke: bool = False) -> str:
    """The path of the instructor's page. Its secret is made on first use."""
    with Record(folder) as record:
        if not revoke and (link := record.links.of("i", INSTRUCTOR)):
            return link
        with record.writing():
            return record.links.renew("i", INSTRUCTOR)
