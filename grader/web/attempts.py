"""Takes a student's answers, if the quiz's policy allows."""

from collections.abc import Collection, Mapping
from datetime import datetime

from grader.answers.answer_file import two_answers
from grader.course.answer_table import wrong_quiz
from grader.course.check import open_sheet, without_answers
from grader.course.record import Record
from grader.course.students import Student
from grader.errors import InputError
from grader.web import store
from grader.web.window import window_of


class Refused(Exception):
    """Nothing was submitted. The message tells the student why."""


def submit(record: Record, student: Student, answers: Mapping[str, str], now: datetime) -> str:
    """The receipt's code, once the answers are on the disk.

    The same answers sent again, as by a double click or a retry, get the same receipt.
    """
    if not answers:
        raise Refused("There are no answers in it.")
    with store.writing(record):
        earlier = store.submissions(record, student.id)
        if earlier and earlier[-1].answers == answers:
            return earlier[-1].receipt
        if closed := window_of(record, student, len(earlier), now).closed:
            raise Refused(closed)
        store.store_draft(record, student.id, answers)
        return store.add_submission(record, student.id, answers, now)


def uploaded_answers(
    record: Record, student: Student, data: bytes, labels: Collection[str]
) -> dict[str, str]:
    """What `grade` would flag afterwards is refused now, while the student can still mend it."""
    try:
        sheet = open_sheet(data, "")
    except InputError as error:
        raise Refused(str(error)) from None
    if problem := wrong_quiz(record, sheet.quiz) or without_answers(sheet):
        raise Refused(problem)
    if sheet.student and student.id not in [s.id for s in record.matching(sheet.student)]:
        raise Refused(f"The file names another student. Yours has the line student: {student.id}")
    answers = {label: answer for label, answer in sheet.answers.items() if answer.text}
    for label, answer in answers.items():
        if label not in labels:
            raise Refused(f"Line {answer.line}: your sheet has no part {label}. Mend the label.")
        if answer.rival:
            raise Refused(f"{label}: {two_answers(f'line {answer.rival}')}")
    return {label: answer.text for label, answer in answers.items()}
