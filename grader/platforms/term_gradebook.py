"""One gradebook upload for a whole course."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.errors import InputError
from grader.grading.grades import Grades, each_grade
from grader.model.grade import Grade
from grader.platforms.gradebook import Warn, write_gradebooks
from grader.store.course import CourseRecord


def write_term_gradebook(
    course: CourseRecord,
    platform: str,
    template: Path | None,
    zero_missing: bool,
    warn: Warn,
    out_of: float | None = None,
    jobs: int = 1,
) -> bytes:
    """A column for each quiz that has closed. One with no deadline has it once work comes in."""
    columns = []
    for record in course.records():
        grades = Grades()
        for grade in each_grade(record, jobs=jobs):
            grades.append(grade)
        if any(map(_is_settled, grades)):
            columns.append((record, without_pending(grades)))
        else:
            warn(f"{record.quiz.title} has not closed, so it has no column yet.")
    if not columns:
        raise InputError("No quiz has closed yet. For the scores so far, choose one quiz.")
    return write_gradebooks(columns, platform, template, zero_missing, warn, out_of)


def without_pending(grades: Iterable[Grade]) -> Iterator[Grade]:
    """Less those who still have time to hand in, so that none of them is given a 0."""
    for grade in grades:
        standing = grade.standing
        if grade.status != "missing" or standing.phase == "over" or standing.closes is None:
            yield grade


def _is_settled(grade: Grade) -> bool:
    standing = grade.standing
    return standing.phase == "over" or (grade.status == "graded" and standing.closes is None)
