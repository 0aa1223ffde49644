"""One student's work on one quiz, and the decisions on it."""

from datetime import datetime

from flask import abort, g, request
from flask.typing import ResponseReturnValue

from grader.errors import ExerciseError, InputError
from grader.grading import adjustments, decisions
from grader.grading.grades import grade_student
from grader.grading.history import history
from grader.grading.review import cases_of
from grader.issuing.papers import paper_of
from grader.model.events import Bonus, Decision, Extension, Override, Submission
from grader.model.grade import Grade
from grader.model.student import Student
from grader.render.markup import HTML
from grader.render.outline import QuestionView, outline
from grader.render.paper import Marked
from grader.reports.returned import marked_paper, marks_of
from grader.web.access import rules
from grader.web.staff import powers
from grader.web.staff.comparison import MOST_COLUMNS, column_of, compare, draft_column
from grader.web.staff.routing import done, number_in, routes, staff_page, student_asked_for
from grader.web.staff.wording import plain


@routes.get("/q/<quiz>/student")
@rules.ta
def work(problem: str = "") -> str:
    record, student = g.record, student_asked_for()
    grade = grade_student(record, student)
    lines = history(record, student)
    return staff_page(
        "work",
        title=student.name or student.id,
        student=student,
        grade=grade,
        parts={part.label: part for part in grade.parts},
        attempt=str(grade.attempt and grade.attempt.submissions),
        seen=max((line.id for line in lines), default=0),
        cases=cases_of(record, grade),
        questions=marked_questions(grade),
        history=lines,
        may_undo=powers.may_undo,
        submissions=len(_handed_in(student)),
        draft=draft_column(record, student),
        problem=problem,
    )


def marked_questions(grade: Grade) -> list[QuestionView]:
    """None if an exercise is broken, which is just when staff need the rest of the page."""
    try:
        paper = marked_paper(g.record, grade)
        paper.marks = marks_of(grade)
        return outline(paper, "released", HTML).questions
    except ExerciseError:
        return []


@routes.get("/q/<quiz>/submissions")
@rules.ta
def submissions() -> str:
    """Side by side: the chosen ones, or else the latest."""
    record, student = g.record, student_asked_for()
    every, chosen = _handed_in(student), request.args.getlist("n", type=int)
    shown = [s for s in every if s.id in chosen or not chosen][-MOST_COLUMNS:]
    columns = [column_of(record, student, submission) for submission in shown]
    columns += filter(None, [draft_column(record, student)])
    return staff_page(
        "submissions",
        title=student.name or student.id,
        student=student,
        every=every,
        shown=shown,
        most=MOST_COLUMNS,
        states={line.id: line.state for line in history(record, student)},
        comparison=compare(record, student, columns),
    )


@routes.get("/q/<quiz>/submission")
@rules.ta
def submission() -> str:
    """One of them on its paper, whether or not it counts."""
    record, student, number = g.record, student_asked_for(), request.args.get("n", type=int)
    found = next((s for s in _handed_in(student) if s.id == number), None) or abort(404)
    column = column_of(record, student, found)
    paper = paper_of(record, student, record.papers.variants(student.id, found.paper))
    paper.score = column.score
    for label, part in column.parts.items():
        paper.points[label] = part.points
        paper.marks[label] = Marked(part.typed, part.mark, part.score, part.override)
    return staff_page(
        "submission",
        title=student.name or student.id,
        student=student,
        submission=found,
        paper=outline(paper, "released", HTML),
    )


@routes.post("/q/<quiz>/student")
@rules.ta
def change() -> ResponseReturnValue:
    student, action = student_asked_for(), request.form.get("action", "")
    try:
        _change(student, action, request.form.get("reason", ""))
    except InputError as error:
        return work(plain(error)), 400
    label = request.form.get("label")
    return done(
        action, "work", id=student.id, part=label, _anchor=(label and f"part-{label}") or None
    )


def undo_asked() -> None:
    number = request.form.get("number", 0, type=int)
    if not powers.may_undo(g.record, g.record.ledger.get(number)):
        powers.require_instructor()
    decisions.undo(g.record, [number], request.form.get("reason", ""))


def check_not_repeated(kind: type[Decision], student: str | None, label: str = "") -> None:
    """A second click, or a colleague's decision on the same thing, must not pass unseen."""
    seen = request.form.get("seen", type=int)
    for event in g.record.history(student).of(kind) if seen is not None else ():
        if event.id > seen and event.student == student and getattr(event, "label", "") == label:
            since = f"{event.author} has decided this since the page was opened."
            raise InputError(f"{since} Look at the history, and send it again if you mean to.")


def _change(student: Student, action: str, reason: str) -> None:
    record, form = g.record, request.form
    if action == "override":
        if "label" not in form:
            raise InputError("Choose the part that the mark is for.")
        with record.writing():
            _check_same_work(student)
            check_not_repeated(Override, student.id, form["label"])
            score = None if "remove" in form else number_in("score")
            why = reason or ("Taken back." if score is None else "")
            decisions.override(record, student, form["label"], score, why)
    elif action == "extend":
        check_not_repeated(Extension, student.id)
        attempts = int(number_in("attempts")) if form.get("attempts") else 0
        decisions.extend(record, student, _deadline(), reason, attempts=attempts)
    elif action == "excuse":
        adjustments.excuse(record, student, reason)
    elif action == "bonus":
        with record.writing():
            check_not_repeated(Bonus, student.id)
            adjustments.bonus(record, student, number_in("points"), reason)
    elif action == "undo":
        undo_asked()
    elif action == "withdraw":
        decisions.withdraw(record, form.get("number", 0, type=int), reason)
    else:
        abort(400)


def _deadline() -> datetime | None:
    try:
        return datetime.fromisoformat(text) if (text := request.form.get("due")) else None
    except ValueError:
        raise InputError("Give the deadline as a date and a time.") from None


def _check_same_work(student: Student) -> None:
    """An override belongs to the work that the page showed."""
    shown, attempt = request.form.get("attempt"), grade_student(g.record, student).attempt
    if shown is not None and shown != str(attempt and attempt.submissions):
        raise InputError("Other work counts since this page was opened. Look at it first.")


def _handed_in(student: Student) -> list[Submission]:
    return [s for s in g.record.history(student.id).of(Submission) if s.route != "worksheet"]
