"""Issues a quiz to a class."""

import os
import random
import secrets
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.answers.answer_file import write_answer_file
from grader.course.papers import paper_of
from grader.course.parts import labelled_parts
from grader.course.quiz import read_quiz
from grader.course.record import Record
from grader.course.students import Student
from grader.exercise.model import Variant
from grader.exercise.variants import make_variant
from grader.render.formats import write_paper


def generate(
    quiz_file: Path,
    students: Sequence[Student],
    out: Path,
    seed: str | None = None,
    formats: Sequence[str] = ("html",),
) -> None:
    quiz = read_quiz(quiz_file)
    (out / "instructor").mkdir(parents=True, exist_ok=True)
    with Record(out, create=True) as record, record.db:
        seed = record.setting("seed") or seed or secrets.token_hex(16)
        record.store_setting("seed", seed)
        record.store_setting("quiz", msgspec.json.encode(quiz).decode())
        record.store_setting("course", os.path.relpath(quiz_file.parent.resolve(), out.resolve()))
        issued = {student.id for student in record.students()}
        for student in students:
            if student.id not in issued:
                student.folder, student.token = student.id, secrets.token_urlsafe(24)
                variants = draw_variants(record, f"{seed}/{quiz.id}/{student.id}")
                record.store_student(student)
                record.store_variants(student.id, variants)
                _write(record, student, variants, formats)


def draw_variants(record: Record, seed: str) -> list[Variant]:
    variants: list[Variant] = []
    for index, entry in enumerate(record.quiz.question):
        names = random.Random(f"{seed}/{index}").sample(entry.pool or [entry.exercise], entry.pick)
        for name in names * entry.repeat:
            request = record.quiz.request(entry)
            variants.append(make_variant(record.exercise(name), f"{seed}/{len(variants)}", request))
    return variants


def _write(
    record: Record, student: Student, variants: list[Variant], formats: Sequence[str]
) -> None:
    kinds = [(entry.label, entry.part.kind) for entry in labelled_parts(record.quiz, variants)]
    public = {"answers.txt": write_answer_file(record.quiz.id, student.id, kinds).encode()}
    private = {}
    paper = paper_of(record, student, variants)
    for form in formats:
        public |= write_paper(paper, "sheet", form, "sheet")
        private |= write_paper(paper, "solution", form, "solution")
    for place, files in (("students", public), ("instructor/solutions", private)):
        folder = record.folder / place / student.folder
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
