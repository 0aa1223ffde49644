"""Writes each student's marked paper. It holds keys and solutions only after release."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from grader.course.adjust import deadline, is_released
from grader.course.files import write_files
from grader.course.grades import Grade
from grader.course.grading import Results
from grader.course.papers import marked_paper
from grader.course.parallel import Progress, map_chunks
from grader.course.record import Record
from grader.errors import InputError
from grader.render.formats import FORMATS, write_paper


def write_feedback(
    results: Results,
    folder: Path,
    formats: Sequence[str] = ("html",),
    progress: Progress | None = None,
    jobs: int = 1,
) -> list[str]:
    """Writes folder/ID.html for everyone who submitted. Returns the pages that failed, and why."""
    total, done = len(results.grades) - results.statuses["missing"], 0
    failures: list[str] = []
    with Record(results.folder) as record:
        work = partial(_write_chunk, folder=folder, formats=formats)
        for outcomes in map_chunks(work, record, results.grades.marked(), 10, jobs):
            failures += filter(None, outcomes)
            done += len(outcomes)
            if progress:
                progress(done, total)
    return failures


def _write_chunk(
    record: Record, grades: list[Grade], folder: Path, formats: Sequence[str]
) -> list[str]:
    outcomes = []
    for grade in grades:
        student = grade.student
        due = deadline(record, student)
        still_working = record.extension(student.id) and due and datetime.now(UTC) < due
        released = is_released(record) and not still_working
        try:
            paper = marked_paper(record, grade)
            # A page left from an earlier run would keep old marks, or keys since held back.
            earlier = [form for form in FORMATS if (folder / f"{student.folder}.{form}").exists()]
            for form in dict.fromkeys([*formats, *earlier]):
                pages = write_paper(
                    paper, "released" if released else "feedback", form, student.folder
                )
                write_files(folder, pages)
            outcomes.append("")
        except InputError as error:  # a broken exercise must not cost the others their pages
            outcomes.append(f"No feedback page for {student.id}: {error}")
    return outcomes
