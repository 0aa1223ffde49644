"""The instructor's pages: who has submitted, marked work, adjustments and downloads."""

import os
import tempfile
from base64 import b64encode
from datetime import datetime
from pathlib import Path
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, g, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from grader.course import adjust
from grader.course.grades import grade_student
from grader.course.grading import grade_class
from grader.course.keys import check_keys
from grader.course.papers import marked_paper, paper_of
from grader.course.report import class_report
from grader.course.students import Student
from grader.errors import InputError
from grader.platforms.gradebook import PLATFORMS, write_gradebook
from grader.render.markup import HTML
from grader.render.outline import outline
from grader.web import store
from grader.web.pages import page
from grader.web.security import whole_page

routes = Blueprint("instructor", __name__)

_DONE = {
    "override": "The override is saved.",
    "extend": "The deadline is changed.",
    "revoke": "The old link no longer works. Send the student the new one, below.",
}


@routes.errorhandler(InputError)
def refuse(error: InputError) -> ResponseReturnValue:
    return page("message", title="That cannot be done", text=str(error)), 400


@routes.get("")
def overview() -> str:
    students = [student for student in g.record.students() if not student.dropped]
    counts = store.submission_counts(g.record)
    return page(
        "class",
        title=g.record.quiz.title,
        students=students,
        counts=counts,
        submitted=sum(student.id in counts for student in students),
        released=adjust.is_released(g.record),
        platforms=PLATFORMS,
    )


@routes.get("/student")
def work() -> str:
    return _work(_student(), notice=_DONE.get(request.args.get("done", ""), ""))


@routes.post("/student")
def change() -> ResponseReturnValue:
    student, form = _student(), request.form
    action, reason = form.get("action", ""), form.get("reason", "").strip()
    try:
        with store.writing(g.record):
            if action == "override":
                score = float(form["score"]) if form["score"].strip() else None
                adjust.override(g.record, student, form["label"], score, reason)
            elif action == "extend":
                adjust.extend(g.record, student, datetime.fromisoformat(form["due"]), reason)
            elif action == "revoke":
                store.renew_link(g.record, student)
            else:
                abort(400)
    except InputError as error:
        return _work(student, problem=str(error)), 400
    except ValueError:
        problem = "Give a score such as 1.5, or a deadline such as 2027-02-01T23:59."
        return _work(student, problem=problem), 400
    return redirect(f"{g.home}/student?{urlencode({'id': student.id, 'done': action})}", 303)


@routes.post("/release")
def release() -> ResponseReturnValue:
    if "sure" not in request.form:
        abort(400, "Tick the box to confirm the release.")
    with store.writing(g.record):
        adjust.release(g.record)
    return redirect(g.home, 303)


@routes.get("/report")
def report() -> Response:
    return whole_page(class_report(g.record, grade_class(g.record.folder, ()).grades))


@routes.post("/gradebook")
def gradebook() -> ResponseReturnValue:
    """The file itself; or, where anyone was left out of it, a page that says so and links to it."""
    platform, column = request.form["platform"], request.form.get("column", "").strip() or None
    warnings: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        template = None
        if upload := request.files.get("file"):
            template = Path(scratch) / (secure_filename(upload.filename or "")[-80:] or "download")
            upload.save(template)
        grades = grade_class(g.record.folder, ()).grades
        try:
            data = write_gradebook(
                g.record, grades, platform, template, column, warn=warnings.append
            )
        except InputError as error:
            raise InputError(str(error).replace(scratch + os.sep, "")) from None
    name = f"grades-{platform}.csv"
    if not warnings:
        disposition = {"Content-Disposition": f"attachment; filename={name}"}
        return Response(data, mimetype="text/csv", headers=disposition)
    warnings = [warning.replace(scratch + os.sep, "") for warning in warnings]
    encoded = b64encode(data).decode()
    return page("gradebook", title="Gradebook", warnings=warnings, file=name, data=encoded)


def _student() -> Student:
    student: Student = g.record.student(request.args.get("id", ""))
    return student


def _work(student: Student, notice: str = "", problem: str = "") -> str:
    record = g.record
    check_keys(record, student.id, record.variants(student.id))
    grade = grade_student(record, student, list(record.attempts(student.id)))
    if grade.parts:
        paper = outline(marked_paper(record, grade), "released", HTML)
    else:
        paper = outline(paper_of(record, student, record.variants(student.id)), "solution", HTML)
    return page(
        "work",
        title=student.name or student.id,
        student=student,
        grade=grade,
        paper=paper,
        past=store.submissions(record, student.id),
        due=adjust.deadline(record, student),
        form=request.form,
        notice=notice,
        problem=problem,
    )
