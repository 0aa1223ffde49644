"""Grades from the ledger. Every page, report and gradebook gets them here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

from grader.grading.drafts import hand_in_drafts
from grader.grading.marker import PaperMarker
from grader.model.grade import Grade, Standing, Status
from grader.model.student import Student
from grader.policy.access import standing_of
from grader.policy.grade import grade_of
from grader.store.marks import MarksRow
from grader.store.record import Record
from grader.store.spool import Spool
from grader.store.workers import Progress, map_chunks


class Grades:
    """One grade per student, in roster order. It can be gone through any number of times."""

    def __init__(self) -> None:
        self._spool = Spool(Grade)
        self.statuses: Counter[Status] = Counter()

    def append(self, grade: Grade) -> None:
        self._spool.append(grade)
        self.statuses[grade.status] += 1

    def __len__(self) -> int:
        return self.statuses.total()

    def __iter__(self) -> Iterator[Grade]:
        return iter(self._spool)

    def marked(self) -> Iterator[Grade]:
        """Only the students who submitted something, or have an override."""
        return (grade for grade in self if grade.status != "missing")


def grade_student(record: Record, student: Student) -> Grade:
    hand_in_drafts(record, [student.id])
    [grade], marks = _grade_chunk(record, [student], record.now())
    record.marks.keep(marks)
    return grade


def standing(record: Record, student: Student) -> Standing:
    """It marks nothing, so it is quick."""
    return standing_of(record.history(student.id), PaperMarker(record, student.id), record.now())


def each_grade(
    record: Record,
    progress: Progress | None = None,
    jobs: int = 1,
    students: Sequence[Student] | None = None,
) -> Iterator[Grade]:
    """By default the whole class, in which a dropped student has one only if they submitted."""
    is_class, done = students is None, 0
    students = record.students() if students is None else students
    hand_in_drafts(record, None if is_class else [student.id for student in students])
    work = partial(_grade_chunk, now=record.now())
    for grades, marks in map_chunks(work, record, students, 40, jobs):
        record.marks.keep(marks)
        yield from (
            g for g in grades if not (is_class and g.student.dropped and g.status == "missing")
        )
        done += len(grades)
        if progress:
            progress(done, len(students))


def _grade_chunk(
    record: Record, students: Sequence[Student], now: datetime
) -> tuple[list[Grade], list[MarksRow]]:
    grades, marks = [], []
    for student in students:
        marker = PaperMarker(record, student.id)
        grades.append(grade_of(student, record.history(student.id), marker, now))
        marks += marker.unstored
    return grades, marks
