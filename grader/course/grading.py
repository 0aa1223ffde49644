"""Grades a class. Attempts and grades wait in a temporary database, so memory stays small."""

import sqlite3
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from grader.course import regrade
from grader.course.answer_table import Unmatched
from grader.course.edits import unapplied_edits
from grader.course.grades import Grade, grade_student
from grader.course.keys import check_keys
from grader.course.parallel import Progress, map_chunks
from grader.course.parts import full_marks
from grader.course.quiz import Quiz
from grader.course.record import Attempt, Record
from grader.course.students import Student
from grader.course.submissions import read_submissions
from grader.errors import InputError

_ATTEMPT = msgspec.msgpack.Decoder(Attempt)
_GRADE = msgspec.msgpack.Decoder(Grade)


class Grades:
    """One grade per student, in roster order. It can be gone through any number of times."""

    def __init__(self, spool: sqlite3.Connection, students: list[Student], most: float) -> None:
        self._spool, self._students, self._most = spool, students, most
        weakref.finalize(self, spool.close)

    def __len__(self) -> int:
        return len(self._students)

    def __iter__(self) -> Iterator[Grade]:
        marked = self.marked()
        grade = next(marked, None)
        for student in self._students:
            if grade and grade.student.id == student.id:
                yield grade
                grade = next(marked, None)
            else:
                yield Grade(student, "missing", 0.0, self._most)

    def marked(self) -> Iterator[Grade]:
        """Only the students who submitted something, or have an override."""
        for (data,) in self._spool.execute("SELECT data FROM grades ORDER BY rowid"):
            yield _GRADE.decode(data)


@dataclass
class Results:
    """`errors` name the parts that the grader failed on. `changes` follow from accepted keys."""

    folder: Path
    quiz: Quiz
    grades: Grades
    unmatched: list[Unmatched]
    statuses: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    changes: list[regrade.Change] = field(default_factory=list)

    def below(self, percent: float) -> list[str]:
        """Those who submitted and have less than `percent`, or whose work could not be read."""
        return [grade.student.id for grade in self.grades.marked() if grade.percent < percent]


def grade_class(
    folder: Path,
    submissions: Sequence[Path] = (),
    *,
    accept_keys: bool = False,
    progress: Progress | None = None,
    jobs: int = 1,
) -> Results:
    """Marks files, folders, zips and tables, with what was submitted on the web.

    It writes to the record only to accept keys. `jobs=0` uses every core on a large class.
    """
    with Record(folder) as record:
        warnings = unapplied_edits(record)
        spool = sqlite3.connect("", check_same_thread=False)
        spool.executescript(
            "CREATE TABLE attempts (student TEXT, data BLOB); CREATE TABLE grades (data BLOB);"
            "CREATE INDEX by_student ON attempts (student);"
        )
        active, unmatched, untimed = record.active(), [], 0
        for found in read_submissions(record, map(Path, submissions), jobs):
            if isinstance(found, Unmatched):
                unmatched.append(found)
            else:
                active.add(found.student)
                untimed += not (found.time or found.late or found.problem)
                spool.execute("INSERT INTO attempts VALUES (?, ?)", (found.student, _pack(found)))
        if untimed and record.quiz.policy.late_penalty:
            warnings.append(f"Files and rows without a time count as on time ({untimed:,} here).")
        if submissions and not unmatched and not _has_attempts(spool):
            warnings.append("No files were found in what you named.")

        def files_of(student: str) -> list[bytes]:
            query = "SELECT data FROM attempts WHERE student = ? ORDER BY rowid"
            return [data for (data,) in spool.execute(query, (student,))]

        students = [s for s in record.students() if not s.dropped or s.id in active]
        grades = Grades(spool, students, full_marks(record.quiz, record.first_variants))
        results = Results(folder, record.quiz, grades, unmatched, warnings=warnings)
        if accept_keys:
            try:
                count, results.changes = regrade.accept_keys(
                    record, lambda student: _attempts(record, student, files_of(student))
                )
            except sqlite3.OperationalError as error:
                raise InputError(f"Cannot store the new keys ({error}).", record.path) from None
            changed = f"{count:,} students' keys and {len(results.changes):,} scores changed"
            warnings.append(f"Today's keys are accepted: {changed}.")

        work = ((student, files_of(student.id)) for student in students if student.id in active)
        maxima = set()
        for chunk in map_chunks(_grade_chunk, record, work, 40, jobs):
            for data, status, most, errors in chunk:
                spool.execute("INSERT INTO grades VALUES (?)", (data,))
                results.statuses[status] += 1
                results.errors += errors
                maxima.add(most)
            if progress:
                progress(results.statuses.total(), len(active))
        results.statuses["missing"] += len(students) - results.statuses.total()
        if len(maxima) > 1:
            span = f"{min(maxima):g} to {max(maxima):g}"
            warnings.append(f"Dropped parts leave students with different maxima: {span}.")
    return results


def _has_attempts(spool: sqlite3.Connection) -> bool:
    return spool.execute("SELECT 1 FROM attempts LIMIT 1").fetchone() is not None


def _pack(value: Attempt | Grade) -> bytes:
    return msgspec.msgpack.encode(value)


def _attempts(record: Record, student: str, files: Iterable[bytes]) -> list[Attempt]:
    return [*record.attempts(student), *map(_ATTEMPT.decode, files)]


def _grade_chunk(
    record: Record, chunk: list[tuple[Student, list[bytes]]]
) -> list[tuple[bytes, str, float, list[str]]]:
    rows: list[tuple[bytes, str, float, list[str]]] = []
    for student, files in chunk:
        variants = record.variants(student.id)
        check_keys(record, student.id, variants)
        grade = grade_student(record, student, _attempts(record, student.id, files), variants)
        errors = [
            f"{student.id} {part.label} ({part.exercise}): {part.mark.feedback}"
            for part in grade.parts
            if part.needs_marking
        ]
        rows.append((_pack(grade), grade.status, grade.max_score, errors))
    return rows
