"""Takes today's keys in place of the stored ones, and says whose scores that changes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.course.files import write_files
from grader.course.grades import PartGrade, grade_student, mark_attempt
from grader.course.keys import rekeyed, stale_parts
from grader.course.own_files import copy_own_files
from grader.course.record import SOLUTIONS, Attempt, Record
from grader.course.students import Student
from grader.exercise.model import Variant


class Change(NamedTuple):
    student: str
    before: float
    after: float
    labels: list[str]


def accept_keys(
    record: Record, attempts_of: Callable[[str], list[Attempt]]
) -> tuple[int, list[Change]]:
    """How many students' keys changed, and the changes of score. All is stored, or nothing."""
    count, changes = 0, []
    earlier = record.as_issued()
    with record.db:
        for student in record.students():
            old = record.variants(student.id)
            new = [rekeyed(record.exercise(variant.exercise), variant) for variant in old]
            if new == old:
                continue
            count += 1
            attempts = attempts_of(student.id)
            before = grade_student(earlier, student, attempts, old, _mark_by_stored_keys)
            after = grade_student(record, student, attempts, new)
            pairs = zip(before.parts, after.parts, strict=True)
            labels = [a.label for a, b in pairs if abs(a.score - b.score) > 1e-9]
            if labels or before.score != after.score:
                changes.append(Change(student.id, before.score, after.score, labels))
            record.store_variants(student.id, new)
            _rewrite_solutions(record, student, new)
    if count and record.setting("printed") == "yes":
        from grader.course.printing import write_class_pdf

        write_class_pdf(record)
    copy_own_files(record)
    return count, changes


def _mark_by_stored_keys(
    record: Record, variants: Sequence[Variant], attempt: Attempt
) -> list[PartGrade]:
    """Where the old solver is gone, today's would pass its own answers. The old one did not."""
    graded = mark_attempt(record, variants, attempt)
    rows = iter(graded)
    for variant in variants:
        stale = stale_parts(record.exercise(variant.exercise), variant)
        for index, (part, row) in enumerate(zip(variant.parts, rows, strict=False)):
            if index in stale and not part.judged and row.mark.status == "correct":
                right = part.kind.matches(row.mark.entries or (), part.key, part.tolerance)
                row.score *= all(right)
    return graded


def _rewrite_solutions(record: Record, student: Student, variants: Sequence[Variant]) -> None:
    from grader.course.papers import paper_of
    from grader.render.formats import FORMATS, write_paper

    folder = record.folder / SOLUTIONS / student.folder
    for form in FORMATS:
        if (folder / f"solution.{form}").exists():
            paper = paper_of(record, student, variants)
            write_files(folder, write_paper(paper, "solution", form, "solution"))
