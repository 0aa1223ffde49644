"""Issues a quiz to a class.

A student's files are written aside, their variants are committed, and only then do the files
move into place. So no sheet can be handed out whose keys are not in the record.
"""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from grader.errors import InputError, suggest
from grader.exercise.model import Variant
from grader.files.writing import write_files
from grader.issuing import handouts
from grader.issuing.drawing import draw_variants
from grader.issuing.edits import check_edits
from grader.issuing.keys import check_keys
from grader.issuing.own_edits import adopt_edits
from grader.issuing.quiz_file import QuizFile
from grader.model.parts import labelled_parts
from grader.model.student import Student
from grader.render.formats import FORMATS
from grader.roster.enrolment import enrol
from grader.store import layout
from grader.store.database import Database
from grader.store.layout import SHEETS, SOLUTIONS, STAGING
from grader.store.own_files import digest_of
from grader.store.papers import Outdated
from grader.store.record import Record, quiz_ids, store_quiz
from grader.store.workers import Progress, map_chunks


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
    """Run again, it adds students and formats, and changes no variant that a student has.

    Without `formats`, it writes those of earlier runs, or HTML. `jobs=0` uses every core.
    `solutions=False` leaves the worked solutions to a later run.
    """
    formats = None if formats is None else known_formats(formats)
    layout.check_not_handed_out(out)
    file = QuizFile(quiz_file)
    file.try_questions()
    if not students and not (out / layout.RECORD).exists():
        raise InputError("There is nobody to issue it to. Give --roster FILE or --students N.")
    with _workplace(out), closing(Database(out, create=True)) as db:
        record, notices = _store_quiz(db, file, seed)
        notices += adopt_edits(record)
        with record.writing():
            formats = _store_formats(record, formats)
            roll = enrol(record, students, drop_absent)
            for student in roll.changed:
                renamed = student.name != record.people.with_id(student.id).name
                pages = Outdated.SHEET | Outdated.SOLUTION if renamed else Outdated(0)
                handouts.outdate(record, student.id, pages)
                record.people.store(student)
        handouts.rewrite_outdated(record)
        solved = formats if solutions else []
        tasks = [task for s in roll.issued if (task := _unfinished(out, s, formats, solved))]
        completed = len(tasks)
        tasks += [_Task(student, True, formats, solved) for student in roll.new]
        _issue(record, tasks, 8 if formats else 50, jobs, progress)
        if "pdf" in formats and record.settings.get("printed") != "yes":
            handouts.print_class(record)
        handouts.finish_files(record)
        notices += roll.notices + _idle_drops(record)
    return Issued(len(roll.new), completed, len(roll.new) + len(roll.issued), formats, notices)


def known_formats(formats: Sequence[str]) -> list[str]:
    for form in formats:
        if form not in (*FORMATS, "none"):
            raise InputError(f"There is no format {form}; {suggest(form, [*FORMATS, 'none'])}")
    return [form for form in dict.fromkeys(formats) if form != "none"]


@contextmanager
def _workplace(out: Path) -> Iterator[None]:
    """Makes the private folder, and holds it against a second run."""
    if not (out / layout.RECORD).exists():
        if layout.has_sheets(out):
            reason = f"It holds students' sheets, but not their record, {layout.RECORD}."
            raise InputError(f"{reason} Restore that file, or use another --out folder.", out)
        (out / layout.PRIVATE).mkdir(parents=True, exist_ok=True)
        (out / layout.PRIVATE).chmod(0o700)
    try:
        lock = FileLock(out / layout.LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError("Another generate is writing here. Wait for it.", out) from None
    with lock:
        shutil.rmtree(out / STAGING, ignore_errors=True)
        try:
            yield
        finally:
            shutil.rmtree(out / STAGING, ignore_errors=True)


def _store_quiz(db: Database, file: QuizFile, seed: str | None) -> tuple[Record, list[str]]:
    issued = Record(db) if quiz_ids(db) else None
    notices = file.settle_zone(issued.quiz.timezone if issued else "")
    if issued:
        changes = check_edits(issued.quiz, file)
        notices += [f"Applied: {text}. Sheets already issued stay as they are." for text in changes]
        if seed and seed != issued.settings.get("seed"):
            reason = "This quiz was issued with another seed."
            raise InputError(f"{reason} Leave out --seed, or use another --out.", db.folder)
    with db.writing():
        store_quiz(db, file.quiz)
        record = Record(db, file.quiz.id)
        record.settings.set("seed", seed or record.settings.get("seed") or secrets.token_hex(16))
        source = os.path.relpath(file.path.parent.resolve(), db.folder.resolve())
        record.settings.set("file", Path(source, file.path.name).as_posix())
        record.settings.set("fingerprint", digest_of(file.data))
    return record, file.notices + notices


def _store_formats(record: Record, asked: Sequence[str] | None) -> list[str]:
    stored = record.settings.get("formats")
    earlier = (stored or "").split()
    if asked is None:
        asked = ["html"] if stored is None else earlier
    formats = list(asked)
    record.settings.set("formats", " ".join(dict.fromkeys(earlier + formats)))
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
    with record.writing():
        record.settings.set("printed", "no")
    done = 0
    with closing(map_chunks(_prepare, record, tasks, size, jobs)) as chunks:
        for drawn in chunks:
            chunk = tasks[done : done + len(drawn)]
            with record.writing():
                for task, variants in zip(chunk, drawn, strict=True):
                    if task.is_new:
                        record.people.store(task.student)
                        record.links.renew("s", task.student.id)
                        record.papers.add(task.student.id, variants)
            for task in chunk:
                for place in (SOLUTIONS, SHEETS)[not task.solution_formats :]:
                    name = f"{place}/{task.student.folder}"
                    _move_in(record.folder / STAGING / name, record.folder / name)
            done += len(chunk)
            if progress:
                progress(done, len(tasks))


def _prepare(record: Record, tasks: list[_Task]) -> list[list[Variant]]:
    """Draws or fetches each student's variants, and writes their files aside."""
    drawn = []
    for student, is_new, formats, solved in tasks:
        if is_new:
            variants = draw_variants(record, student.id)
        else:
            variants = record.papers.variants(student.id)
            check_keys(record.own, student.id, variants)
        public, private = handouts.sheets_and_solutions(record, student, variants, formats, solved)
        public |= handouts.blank_answers(record, student, variants)
        write_files(record.folder / STAGING / SHEETS / student.folder, public)
        write_files(record.folder / STAGING / SOLUTIONS / student.folder, private)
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
    labels = [entry.label for entry in labelled_parts(record.quiz, record.papers.sample())]
    idle = [name for name in record.quiz.policy.drop if not name.isdigit() and name not in labels]
    return [f"drop names {name}, but the first student's sheet has no such part." for name in idle]
