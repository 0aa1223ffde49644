"""A student's pages: the sheet, receipts and results. `g.student` owns the link."""

import sqlite3
from collections.abc import Mapping

from flask import Blueprint, abort, current_app, g, redirect, request
from flask.typing import ResponseReturnValue

from grader.answers.kinds import Kind
from grader.course.grades import grade_student
from grader.course.keys import check_keys
from grader.course.papers import marked_paper, paper_of
from grader.course.parts import labelled_parts
from grader.errors import InputError
from grader.render.formats import View
from grader.render.markup import HTML
from grader.render.outline import outline
from grader.web import forms, store
from grader.web.attempts import Refused, submit, uploaded_answers
from grader.web.pages import page
from grader.web.window import Window, window_of

routes = Blueprint("student", __name__)

_NOT_STORED = "The server could not store it. Try again, and tell your instructor if this goes on."


@routes.get("")
def sheet() -> str:
    return _sheet(store.draft(g.record, g.student.id))


@routes.post("")
def send() -> ResponseReturnValue:
    """A refusal comes back with the answers still in their boxes, so nothing typed is lost."""
    answers = forms.answers_in(request.form, _kinds())
    try:
        if request.form.get("action") == "submit":
            return _submitted(answers)
        _keep_draft(answers)
    except Refused as reason:
        return _sheet(answers, problem=f"Not submitted. {reason}"), 409
    except sqlite3.Error as error:
        current_app.logger.error("Answers could not be stored: %s.", error)
        return _sheet(answers, problem=f"Not submitted, and not saved. {_NOT_STORED}"), 503
    return _sheet(answers, notice="Draft saved, but not submitted. Each reading is under its box.")


@routes.post("/upload")
def upload() -> ResponseReturnValue:
    file = request.files.get("file")
    try:
        data = file.read() if file else b""
        return _submitted(uploaded_answers(g.record, g.student, data, _kinds()))
    except Refused as reason:
        problem, code = str(reason), 409
    except sqlite3.Error as error:
        current_app.logger.error("An answer file could not be stored: %s.", error)
        problem, code = _NOT_STORED, 503
    return _sheet(store.draft(g.record, g.student.id), problem=f"Not submitted. {problem}"), code


@routes.post("/read")
def read() -> Mapping[str, str]:
    kinds = _kinds()
    answers = forms.answers_in(request.form, kinds)
    _keep_draft(answers)
    return forms.readings(answers, kinds)


@routes.get("/receipts/<code>")
def receipt(code: str) -> str:
    past = store.submissions(g.record, g.student.id)
    found = next((entry for entry in past if entry.receipt == code), None) or abort(404)
    readings = forms.readings(found.answers, _kinds())
    return page(
        "receipt",
        title="Receipt",
        submission=found,
        window=_window(past),
        readings=readings,
        unreadable=forms.unreadable(readings),
    )


@routes.get("/results")
def results() -> str:
    """The only page of a quiz that marks or solves anything for a student."""
    record, student = g.record, g.student
    shows = _window(store.submissions(record, student.id)).shows
    attempts = list(record.attempts(student.id))
    if shows != "none":
        try:
            check_keys(record, student.id, record.variants(student.id))
        except InputError as error:  # its message may quote a key
            current_app.logger.error("%s", error)
            abort(503, "Results are not available until your instructor has checked the keys.")
    grade = grade_student(record, student, attempts) if attempts and shows != "none" else None
    paper = None
    if grade and shows != "score":
        view: View = "released" if shows == "released" else "feedback"
        paper = outline(marked_paper(record, grade), view, HTML)
    elif shows == "released":
        paper = outline(paper_of(record, student, record.variants(student.id)), "solution", HTML)
    score = (grade.score, grade.max_score) if grade else None
    return page("results", title="Results", shows=shows, score=score, paper=paper)


def _kinds() -> dict[str, Kind]:
    parts = labelled_parts(g.record.quiz, g.record.variants(g.student.id))
    return {entry.label: entry.part.kind for entry in parts}


def _window(past: list[store.Submission]) -> Window:
    return window_of(g.record, g.student, len(past), g.now)


def _keep_draft(answers: Mapping[str, str]) -> None:
    with store.writing(g.record, sync=False):
        store.store_draft(g.record, g.student.id, answers)


def _submitted(answers: Mapping[str, str]) -> ResponseReturnValue:
    return redirect(f"{g.home}/receipts/{submit(g.record, g.student, answers, g.now)}", 303)


def _sheet(answers: Mapping[str, str], problem: str = "", notice: str = "") -> str:
    record, student = g.record, g.student
    past = store.submissions(record, student.id)
    return page(
        "sheet",
        title=record.quiz.title,
        paper=g.sheets.of(record, student),
        answers=answers,
        readings=forms.readings(answers, _kinds()) if answers else {},
        past=past,
        unsent=bool(past) and answers != past[-1].answers,
        window=_window(past),
        problem=problem,
        notice=notice,
    )
