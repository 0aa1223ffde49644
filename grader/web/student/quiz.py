"""A student's pages: the sheet, receipts and results. `g.student` owns the link."""

from collections.abc import Mapping

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.answers.kinds import Kind
from grader.grading.grades import grade_student
from grader.grading.make_ups import current_standing
from grader.issuing.keys import contradiction
from grader.model.parts import labelled_parts
from grader.policy.lateness import days_late
from grader.render.formats import View
from grader.render.markup import HTML
from grader.render.outline import outline
from grader.reports.returned import Keys, marked_paper, remarks
from grader.store.database import StoreError
from grader.web import forms
from grader.web.access import rules
from grader.web.attempts import NEW_PAPER, Refused, submit, uploaded_answers, web_submissions
from grader.web.pages import page

routes = Blueprint("quiz", __name__)

_NOT_STORED = "The server could not store it. Try again, and tell your instructor if this goes on."


@routes.before_request
def find_standing() -> None:
    g.home = url_for("quiz.sheet")
    g.standing = current_standing(g.record, g.student)
    # The paper that the form in the browser was for.
    g.answered = request.form.get("paper", g.standing.paper, int)
    if g.standing.hidden:
        abort(403, g.standing.closed)


@routes.get("")
@rules.student
def sheet() -> str:
    return _sheet(_draft())


@routes.post("")
@rules.student
def send() -> ResponseReturnValue:
    """A refusal comes back with the answers still in their boxes, so nothing typed is lost."""
    if g.answered != g.standing.paper:
        return _sheet(_draft(), problem=f"Not submitted. {NEW_PAPER}"), 409
    answers = forms.answers_in(request.form, _kinds())
    try:
        if request.form.get("action") == "submit":
            return _submitted(answers)
        _keep_draft(answers)
    except Refused as reason:
        return _sheet(answers, problem=f"Not submitted. {reason}"), 409
    except StoreError as error:
        current_app.logger.error("Answers could not be stored: %s.", error)
        return _sheet(answers, problem=f"Not submitted, and not saved. {_NOT_STORED}"), 503
    return _sheet(answers, notice="Draft saved, but not submitted. Each reading is under its box.")


@routes.post("/upload")
@rules.student
def upload() -> ResponseReturnValue:
    file = request.files.get("file")
    try:
        data = file.read() if file else b""
        return _submitted(uploaded_answers(g.record, g.student, data, _kinds()))
    except Refused as reason:
        problem, code = str(reason), 409
    except StoreError as error:
        current_app.logger.error("An answer file could not be stored: %s.", error)
        problem, code = _NOT_STORED, 503
    return _sheet(_draft(), problem=f"Not submitted. {problem}"), code


@routes.post("/read")
@rules.student
def read() -> Mapping[str, str]:
    if g.answered != g.standing.paper:
        abort(409, NEW_PAPER)
    kinds = _kinds()
    answers = forms.answers_in(request.form, kinds)
    _keep_draft(answers)
    return forms.readings(answers, kinds)


@routes.get("/receipts/<code>")
@rules.student
def receipt(code: str) -> str:
    past = web_submissions(g.record.history(g.student.id))
    found = next((entry for entry in past if entry.receipt == code), None) or abort(404)
    readings = forms.readings(found.answers, _kinds(found.paper))
    return page(
        "student/receipt",
        title="Receipt",
        submission=found,
        number=past.index(found) + 1,
        late=days_late(g.record.quiz, g.standing.due, found.recorded),
        readings=readings,
        unreadable=forms.unreadable(readings),
    )


@routes.get("/results")
@rules.student
def results() -> str:
    """The only page of a quiz that marks or solves anything for a student."""
    record, student, shows = g.record, g.student, g.standing.shows
    if shows == "none":
        return page("student/results", title="Results", grade=None, paper=None, notes=[])
    grade, paper = grade_student(record, student), None
    variants = record.papers.variants(student.id, grade.paper)
    if wrong := contradiction(record.own, student.id, variants):  # its message quotes a key
        current_app.logger.error("%s", wrong)
        abort(503, "Results are not available until your instructor has checked the keys.")
    if shows == "released" or (shows == "full" and grade.status == "graded"):
        keys = Keys(record)
        keys.note_disclosure([grade])
        view: View = "released" if shows == "released" else "feedback"
        paper = outline(marked_paper(record, grade, keys.in_use), view, HTML)
    notes = paper.notes if paper else remarks(grade)
    return page("student/results", title="Results", grade=grade, paper=paper, notes=notes)


def _kinds(paper: int | None = None) -> dict[str, Kind]:
    variants = g.record.papers.variants(g.student.id, paper or g.standing.paper)
    return {entry.label: entry.part.kind for entry in labelled_parts(g.record.quiz, variants)}


def _draft() -> dict[str, str]:
    draft: dict[str, str] = g.record.drafts.of(g.student.id, g.standing.paper)
    return draft


def _keep_draft(answers: Mapping[str, str]) -> None:
    with g.record.writing(sync=False):
        g.record.drafts.store(
            g.student.id,
            g.standing.paper,
            dict.fromkeys(_kinds(), "") | {**answers},
            g.record.now(),
        )


def _submitted(answers: dict[str, str]) -> ResponseReturnValue:
    return redirect(f"{g.home}/receipts/{submit(g.record, g.student, answers, g.answered)}", 303)


def _sheet(answers: Mapping[str, str], problem: str = "", notice: str = "") -> str:
    record, student = g.record, g.student
    history = record.history(student.id)
    past = [s for s in history.submissions if s.route != "worksheet"]
    sent = [s.answers for s in past if s.route == "web" and s.paper == g.standing.paper]
    return page(
        "student/sheet",
        title=record.quiz.title,
        paper=current_app.extensions["sheets"].of(record, student),
        answers=answers,
        readings=forms.readings(answers, _kinds()) if answers else {},
        past=past,
        unsent=bool(sent) and answers != sent[-1],
        problem=problem,
        notice=notice,
    )
