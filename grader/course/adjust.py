"""The instructor's decisions after issue. Earlier ones stay in the record, as a trail."""

from datetime import UTC, datetime

from grader.answers.answer_file import read_label
from grader.course.parts import full_marks, labelled_parts
from grader.course.record import Record
from grader.course.students import Student
from grader.errors import InputError, suggest


def override(
    record: Record, student: Student | str, label: str, score: float | None, reason: str
) -> None:
    """Sets the points of a part, or with the label "" the final score. None takes it back."""
    who = _id_of(record, student)
    if not reason.strip():
        raise InputError("An override needs a reason.")
    variants = record.variants(who)
    most = full_marks(record.quiz, variants)
    if label := read_label(label) or label.strip():
        points = {entry.label: entry.points for entry in labelled_parts(record.quiz, variants)}
        if label not in points:
            raise InputError(f"{who} has no part {label}; {suggest(label, points)}")
        if score is not None and record.quiz.policy.drops(label):
            raise InputError(f"{label} is dropped, so it counts for nobody.")
        most = points[label]
    if score is None:
        if label not in record.overrides(who):
            raise InputError(f"{who} has no override of {label or 'the total'} to take back.")
    elif not 0 <= score <= most + 0.005:  # points are shown rounded
        raise InputError(f"The score of {label or 'the quiz'} must be from 0 to {most:g}.")
    row = (who, label, score and min(score, most), reason.strip(), _now())
    with record.db:
        record.db.execute("INSERT INTO overrides VALUES (NULL, ?, ?, ?, ?, ?)", row)


def extend(record: Record, student: Student | str, due: datetime, reason: str = "") -> None:
    """Gives one student another deadline. One without an offset is in the quiz's time zone."""
    who, quiz = _id_of(record, student), record.quiz
    if quiz.due is None:
        raise InputError("This quiz has no deadline. Set due in its file, and run generate again.")
    if quiz.localize(due) < quiz.localize(quiz.due):
        raise InputError(f"That is before the quiz is due, {quiz.due:%Y-%m-%d %H:%M}.")
    row = (who, quiz.localize(due).isoformat(), reason.strip(), _now())
    with record.db:
        record.db.execute("INSERT INTO extensions VALUES (NULL, ?, ?, ?, ?)", row)


def deadline(record: Record, student: Student | str) -> datetime | None:
    """The later of the quiz's deadline and the student's extension, in the quiz's time zone."""
    quiz = record.quiz
    if quiz.due is None:
        return None
    extension = record.extension(student if isinstance(student, str) else student.id)
    return max(quiz.localize(due) for due in (quiz.due, extension) if due)


def release(record: Record, released: bool = True) -> None:
    """Lets students see their marks, the keys and the worked solutions."""
    with record.db:
        record.store_setting("released", _now() if released else "")


def is_released(record: Record) -> bool:
    return bool(record.setting("released"))


def _id_of(record: Record, student: Student | str) -> str:
    return record.student(student).id if isinstance(student, str) else student.id


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
