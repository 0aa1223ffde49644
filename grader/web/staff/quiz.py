"""The instructor's pages: the class, marked work, decisions, the review queue and downloads."""

import os
import tempfile
from base64 import b64encode
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from grader.errors import InputError
from grader.grading import decisions
from grader.grading.grades import each_grade, grade_student
from grader.grading.history import history
from grader.grading.review import Case, cases_of, decide, review, shared_choices
from grader.intake.storing import take_in
from grader.issuing.edits import check_applied
from grader.model.student import Student
from grader.platforms.download import worksheets
from grader.platforms.gradebook import PLATFORMS, write_gradebook
from grader.policy.access import is_early
from grader.render.markup import HTML
from grader.render.outline import outline
from grader.reports.report import class_report
from grader.reports.returned import marked_paper, marks_of
from grader.web.access import rules
from grader.web.access.headers import whole_page
from grader.web.pages import page

routes = Blueprint("staff", __name__)

_DONE = {
    "override": "The override is saved.",
    "extend": "The extension is saved.",
    "revoke": "The old link no longer works. Send the student the new one, below.",
    "undo": "The decision is undone.",
    "withdraw": "The submission is withdrawn.",
    "decide": "The decision is saved. It can be undone in the student's history.",
}
_KINDS = {
    "rival": "Rival submissions",
    "late": "Late work",
    "time": "Unclear times",
    "seen": "Work that followed the solutions",
    "paper": "Answers to an earlier paper",
    "error": "Parts that the grader failed on",
    "key": "Keys that today's solver contradicts",
    "owner": "Work that matches nobody",
}


@routes.before_request
def find_home() -> None:
    g.home = url_for("staff.overview") if "record" in g else "/staff"


@routes.get("")
@rules.ta
def quizzes() -> str:
    return page("staff/quizzes", title=g.course.course.title, records=g.course.records())


@routes.errorhandler(InputError)
def refuse(error: InputError) -> ResponseReturnValue:
    return page("message", title="That cannot be done", text=str(error)), 400


@routes.get("/q/<quiz>")
@rules.ta
def overview() -> str:
    record, problem = g.record, ""
    grades = list(each_grade(record))
    try:
        check_applied(record)
    except InputError as error:
        problem = str(error)
    return page(
        "staff/class",
        title=record.quiz.title,
        grades=grades,
        submitted=sum(grade.status != "missing" for grade in grades),
        waiting=len(review(record, grades)),
        released=decisions.is_released(record),
        early=is_early(record.quiz, record.now()) and decisions.still_open(record),
        platforms=PLATFORMS,
        problem=problem,
    )


@routes.get("/q/<quiz>/student")
@rules.ta
def work() -> str:
    return _work(_student(), notice=_DONE.get(request.args.get("done", ""), ""))


@routes.post("/q/<quiz>/student")
@rules.ta
def change() -> ResponseReturnValue:
    record, student, form = g.record, _student(), request.form
    action, reason = form.get("action", ""), form.get("reason", "").strip()
    try:
        if action == "override":
            _check_unchanged(student)
            score = float(form["score"]) if form["score"].strip() else None
            decisions.override(record, student, form["label"], score, reason)
        elif action == "extend":
            due = datetime.fromisoformat(form["due"]) if form.get("due") else None
            decisions.extend(record, student, due, reason, attempts=int(form.get("attempts") or 0))
        elif action == "undo":
            decisions.undo(record, [int(form["number"])], reason)
        elif action == "withdraw":
            decisions.withdraw(record, int(form["number"]), reason)
        elif action == "revoke" and g.staff.role == "instructor":
            with record.writing():
                record.links.renew("s", student.id)
        else:
            abort(400)
    except InputError as error:
        return _work(student, problem=str(error)), 400
    except ValueError:
        problem = "Give a score such as 1.5, or a deadline such as 2027-02-01T23:59."
        return _work(student, problem=problem), 400
    return redirect(f"{g.home}/student?{urlencode({'id': student.id, 'done': action})}", 303)


@routes.get("/q/<quiz>/review")
@rules.ta
def queue(problem: str = "") -> str:
    groups: defaultdict[str, list[Case]] = defaultdict(list)
    for case in review(g.record):
        groups[_KINDS[case.hold.kind]].append(case)
    notice = _DONE.get(request.args.get("done", ""), "")
    return page(
        "staff/review",
        title="Review",
        groups=groups,
        shared_choices=shared_choices,
        problem=problem,
        notice=notice,
    )


@routes.post("/q/<quiz>/review")
@rules.ta
def settle() -> ResponseReturnValue:
    """A form names each case that it showed, so nothing that came in since is decided unseen."""
    form, shown = request.form, set(request.form.getlist("case"))
    choice, value = form["choice"], form.get(f"value-{form['choice']}", "").strip()
    try:
        cases = [case for case in review(g.record) if case.id in shown]
        decide(g.record, cases, f"{choice}={value}", form.get("reason", ""))
    except InputError as error:
        return queue(str(error)), 400
    return redirect(f"{g.home}/review?done=decide", 303)


@routes.post("/q/<quiz>/release")
@rules.instructor
def release() -> ResponseReturnValue:
    form = request.form
    if "sure" not in form:
        abort(400, "Tick the box to confirm.")
    try:
        decisions.release(
            g.record, "undo" not in form, form.get("reason", ""), early="early" in form
        )
    except decisions.EarlyRelease:
        abort(409, f"{decisions.still_open(g.record)} Go back, and confirm that it closes early.")
    return redirect(g.home, 303)


@routes.get("/q/<quiz>/report")
@rules.ta
def report() -> Response:
    return whole_page(class_report(g.record, each_grade(g.record)))


@routes.post("/q/<quiz>/gradebook")
@rules.instructor
def gradebook() -> ResponseReturnValue:
    """The file itself; or, where anyone was left out of it, a page that says so and links to it."""
    platform, column = request.form["platform"], request.form.get("column", "").strip() or None
    warnings: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        template = None
        if upload := request.files.get("file"):
            template = Path(scratch) / (secure_filename(upload.filename or "")[-80:] or "download")
            upload.save(template)
        check_applied(g.record)
        try:
            take_in(g.record, worksheets(template, platform))
            grades, out_of = each_grade(g.record), request.form.get("out_of", type=float)
            data = write_gradebook(
                g.record, grades, platform, template, column, warn=warnings.append, out_of=out_of
            )
        except InputError as error:
            raise InputError(str(error).replace(scratch + os.sep, "")) from None
    name = f"grades-{platform}.csv"
    if not warnings:
        disposition = {"Content-Disposition": f"attachment; filename={name}"}
        return Response(data, mimetype="text/csv", headers=disposition)
    warnings = [warning.replace(scratch + os.sep, "") for warning in warnings]
    encoded = b64encode(data).decode()
    return page("staff/gradebook", title="Gradebook", warnings=warnings, file=name, data=encoded)


def _student() -> Student:
    student: Student = g.record.people.find(request.args.get("id", ""))
    return student


def _check_unchanged(student: Student) -> None:
    """An override belongs to the work that the page showed."""
    shown, attempt = request.form.get("attempt"), grade_student(g.record, student).attempt
    if shown is not None and shown != str(attempt and attempt.submissions):
        raise InputError("Other work counts since this page was opened. Look at it first.")


def _work(student: Student, notice: str = "", problem: str = "") -> str:
    record = g.record
    grade = grade_student(record, student)
    paper = marked_paper(record, grade)
    paper.marks = marks_of(grade)
    return page(
        "staff/work",
        title=student.name or student.id,
        student=student,
        grade=grade,
        attempt=str(grade.attempt and grade.attempt.submissions),
        cases=cases_of(record, grade),
        paper=outline(paper, "released", HTML),
        history=history(record, student),
        link=record.links.of("s", student.id) if g.staff.role == "instructor" else None,
        form=request.form,
        notice=notice,
        problem=problem,
    )
