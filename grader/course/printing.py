"""The whole class on paper: every sheet in one PDF, and the keys in another."""

from pathlib import Path

from grader.course.papers import paper_of
from grader.course.record import Record

# Typst holds a whole document in memory, so a larger class is printed in several files.
STUDENTS_PER_FILE = 200


def write_class_pdf(record: Record) -> list[Path]:
    """Writes class.pdf and keys.pdf under instructor/, then class-2.pdf and so on."""
    from grader.render import pdf

    students = [student for student in record.students() if not student.dropped]
    folder, written = record.folder / "instructor", []
    for volume, start in enumerate(range(0, len(students), STUDENTS_PER_FILE), 1):
        batch = students[start : start + STUDENTS_PER_FILE]
        papers = [paper_of(record, student, record.variants(student.id)) for student in batch]
        for name, write in (("class", pdf.write_class), ("keys", pdf.write_keys)):
            path = folder / (f"{name}.pdf" if volume == 1 else f"{name}-{volume}.pdf")
            unfinished = path.with_suffix(".part")
            unfinished.write_bytes(write(papers, papers[0].heading))
            written.append(unfinished.replace(path))
    for pattern in ("class-[0-9]*.pdf", "keys-[0-9]*.pdf"):
        for stale in set(folder.glob(pattern)) - set(written):
            stale.unlink()
    return written
