"""Issues a quiz to a class.

A student's files are written aside, their variants are committed, and only then do the files
move into place. So no sheet can be handed out whose keys are not in the record.
"""

import os
import random
import secrets
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.answers.answer_file import write_answer_file
from grader.course.edits import check_edits, fingerprint
from grader.course.enrolment import enrol
from grader.course.files import write_files
from grader.course.keys import check_keys
from grader.course.own_files import copy_own_files, outdated_copies
from grader.course.papers import paper_of
from grader.course.parallel import Progress, map_chunks
from grader.course.parts import labelled_parts
from grader.course.quiz_file import QuizFile
from grader.course.record import SHEETS, SOLUTIONS, Record, check_not_handed_out
from grader.course.students import Student
from grader.errors import InputError, suggest
from grader.exercise.model import Variant
from grader.exercise.variants import make_variant
from grader.render.formats import FORMATS, write_paper

_STAGING = "instructor/unfinished"


class Issued(NamedTuple):
    """How many students are new, how many earlier ones got more files, and how many there are."""

    added: int
    completed: int
    total: int
    formats: Sequence[str]
    notices: list[str]


class _Task(NamedTuple):
    student: Student
    is_new: bool
    formats: Sequence[str]
    solution_formats: Sequence[str]


def generate(
    quiz_file: Path,
    students: Sequence[Student],
    out: Path,
    seed: str | None = None,
    formats: Sequence[str] | None = None,
    progress: Progress | None = None,
    *,
    drop_absent: bool = False,
    solutions: bool = True,
    jobs: int = 1,
) -> Issued:
    """Run again, it adds students and formats, and changes no variant or file that a student has.

    Without `formats`, it writes those of earlier runs, or HTML. `jobs=0` uses every core.
    `solutions=False` leaves the worked solutions to a later run.
    """
    formats = None if formats is None else known_formats(formats)
    check_not_handed_out(out)
    file = QuizFile(quiz_file)
    if not students and not (out / "instructor/record.sqlite").exists():
        raise InputError("There is nobody to issue it to. Give --roster FILE or --students N.")
    with _workplace(out), Record(out, create=True) as record:
        with record.db:
            notices = file.notices + _store_quiz(record, file, seed)
            formats = _store_formats(record, formats)
            roll = enrol(record, students, drop_absent)
            for student in roll.changed:
                record.store_student(student)
            if edited := outdated_copies(record):
                for student in roll.issued:
                    check_keys(record, student.id, record.variants(student.id))
                copy_own_files(record)
                if roll.issued:
                    names = ", ".join(sorted(edited)[:10])
                    notices.append(f"Edited: {names}. Issued keys and sheets stay as they are.")
        solved = formats if solutions else []
        tasks = [task for s in roll.issued if (task := _unfinished(out, s, formats, solved))]
        completed = len(tasks)
        tasks += [_Task(student, True, formats, solved) for student in roll.new]
        _issue(record, tasks, 8 if formats else 50, jobs, progress)
        if "pdf" in formats and (tasks or roll.changed or record.setting("printed") != "yes"):
            from grader.course.printing import write_class_pdf

            write_class_pdf(record)
            with record.db:
                record.store_setting("printed", "yes")
        notices += roll.notices + _idle_drops(record)
    return Issued(len(roll.new), completed, len(roll.new) + len(roll.issued), formats, notices)


def known_formats(formats: Sequence[str]) -> list[str]:
    for form in formats:
        if form not in (*FORMATS, "none"):
            raise InputError(f"There is no format {form}; {suggest(form, [*FORMATS, 'none'])}")
    return [form for form in dict.fromkeys(formats) if form != "none"]


def draw_variants(record: Record, seed: str) -> list[Variant]:
    variants: list[Variant] = []
    for index, entry in enumerate(record.quiz.question):
        names = random.Random(f"{seed}/{index}").sample(entry.names, entry.pick)
        request = record.quiz.request(entry)
        for name in names * entry.repeat:
            variants.append(make_variant(record.exercise(name), f"{seed}/{len(variants)}", request))
    return variants


@contextmanager
def _workplace(out: Path) -> Iterator[None]:
    """Makes the private folder, and holds it against a second run."""
    private = out / "instructor"
    if not (private / "record.sqlite").exists() and any(out.glob(f"{SHEETS}/*/answers.txt")):
        reason = "It holds students' sheets, but not their record, instructor/record.sqlite."
        raise InputError(f"{reason} Restore that file, or use another --out folder.", out)
    if not (private / "record.sqlite").exists():
        private.mkdir(parents=True, exist_ok=True)
        private.chmod(0o700)
    # SQLite's lock works on every system, and goes when its process dies.
    with closing(sqlite3.connect(private / ".lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise InputError("Another generate is writing here. Wait for it.", out) from None
        shutil.rmtree(out / _STAGING, ignore_errors=True)
        try:
            yield
        finally:
            shutil.rmtree(out / _STAGING, ignore_errors=True)


def _store_quiz(record: Record, file: QuizFile, seed: str | None) -> list[str]:
    notices = []
    if record.is_empty():
        record.store_setting("seed", seed or record.setting("seed") or secrets.token_hex(16))
    else:
        notices = check_edits(record.quiz, file)
        if seed and seed != record.setting("seed"):
            reason = "This quiz was issued with another seed."
            raise InputError(f"{reason} Leave out --seed, or use another --out.", record.folder)
    record.quiz = file.quiz
    record.store_setting("quiz", msgspec.json.encode(file.quiz).decode())
    course = os.path.relpath(file.path.parent.resolve(), record.folder.resolve())
    record.store_setting("course", Path(course).as_posix())
    record.store_setting("file", file.path.name)
    record.store_setting("fingerprint", fingerprint(file.data))
    return notices


def _store_formats(record: Record, asked: Sequence[str] | None) -> list[str]:
    stored = record.setting("formats")
    earlier = (stored or "").split()
    if asked is None:
        asked = ["html"] if stored is None else earlier
    formats = list(asked)
    record.store_setting("formats", " ".join(dict.fromkeys(earlier + formats)))
    return formats


def _unfinished(out: Path, student: Student, formats: list[str], solved: list[str]) -> _Task | None:
    sheets, solutions = (f"{out}/{place}/{student.folder}" for place in (SHEETS, SOLUTIONS))
    exists = os.path.exists
    missing = [form for form in formats if not exists(f"{sheets}/sheet.{form}")]
    unsolved = [form for form in solved if not exists(f"{solutions}/solution.{form}")]
    done = student.dropped or (not missing and not unsolved and exists(f"{sheets}/answers.txt"))
    return None if done else _Task(student, False, missing, unsolved)


def _issue(
    record: Record, tasks: list[_Task], size: int, jobs: int, progress: Progress | None
) -> None:
    if not tasks:
        return
    with record.db:
        record.store_setting("printed", "no")
    work = partial(_prepare, seed=f"{record.setting('seed')}/{record.quiz.id}")
    done = 0
    with closing(map_chunks(work, record, tasks, size, jobs)) as chunks:
        for drawn in chunks:
            chunk = tasks[done : done + len(drawn)]
            with record.db:
                for task, variants in zip(chunk, drawn, strict=True):
                    if task.is_new:
                        record.store_student(task.student)
                        record.store_variants(task.student.id, variants)
            for task in chunk:
                for place in (SOLUTIONS, SHEETS)[not task.solution_formats :]:
                    name = f"{place}/{task.student.folder}"
                    _move_in(record.folder / _STAGING / name, record.folder / name)
            done += len(chunk)
            if progress:
                progress(done, len(tasks))


def _prepare(record: Record, tasks: list[_Task], seed: str) -> list[list[Variant]]:
    """Draws or fetches each student's variants, and writes their files aside."""
    drawn = []
    for student, is_new, formats, solution_formats in tasks:
        if is_new:
            variants = draw_variants(record, f"{seed}/{student.id}")
        else:
            variants = record.variants(student.id)
            check_keys(record, student.id, variants)
        kinds = [(entry.label, entry.part.kind) for entry in labelled_parts(record.quiz, variants)]
        public = {"answers.txt": write_answer_file(record.quiz.id, student.id, kinds).encode()}
        private: dict[str, bytes] = {}
        if formats or solution_formats:
            paper = paper_of(record, student, variants)
            for form in formats:
                public |= write_paper(paper, "sheet", form, "sheet")
            for form in solution_formats:
                private |= write_paper(paper, "solution", form, "solution")
        write_files(record.folder / _STAGING / SHEETS / student.folder, public)
        write_files(record.folder / _STAGING / SOLUTIONS / student.folder, private)
        drawn.append(variants)
    return drawn


def _move_in(source: Path, target: Path) -> None:
    """Moves what `target` lacks. A page goes after its figures, since it stands for them all."""
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        source.rename(target)
    elif source.is_dir():
        for path in sorted(source.iterdir(), key=lambda path: path.suffix[1:] in FORMATS):
            _move_in(path, target / path.name)


def _idle_drops(record: Record) -> list[str]:
    labels = [entry.label for entry in labelled_parts(record.quiz, record.first_variants)]
    idle = [name for name in record.quiz.policy.drop if not name.isdigit() and name not in labels]
    return [f"drop names {name}, but the first student's sheet has no such part." for name in idle]
