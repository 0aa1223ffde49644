"""The sheet: saving its draft, and handing it in."""

import hmac
from typing import Any

from flask import current_app, flash, g, get_flashed_messages, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.answers.answer_file import question_of
from grader.grading.make_ups import current_standing
from grader.web import forms
from grader.web.access import rules
from grader.web.attempts import Refused, submit, uploaded_answers
from grader.web.pages import page
from grader.web.student.quiz import kinds_of, routes
from grader.web.student.standing import closed_page, live_state, own_submissions

# A message travels in a cookie, which holds 4 kB.
_MAX_MESSAGE = 500


@routes.get("")
@rules.student
def sheet() -> ResponseReturnValue:
    is_refusal = bool(get_flashed_messages(category_filter=["bad"]))
    return closed_page() if g.standing.hidden else _sheet(), 409 if is_refusal else 200


@routes.post("/read")
@rules.student
def read() -> dict[str, Any]:
    """Saves the parts that were typed, and brings the page up to date."""
    form, parts = request.form.to_dict(), {}
    if _is_current():
        edits = _save(pressed=False)
        parts = forms.saved_parts(form, kinds_of(g.standing.paper), _draft(), edits)
    return {"parts": parts, "state": live_state(form.get("stamp", ""))}


@routes.post("")
@rules.student
def send() -> ResponseReturnValue:
    """Whatever becomes of a submission, its answers are in the draft first."""
    form = request.form
    if not _is_current():  # it is refused, unless it is the second click of two
        return _hand_in(forms.answers_in(form, kinds_of(_paper())))
    edits = _save(pressed=True)
    if edits.problem:
        return _refused(edits.problem)
    if form.get("action") != "submit":
        flash("Draft saved, but not submitted. Each reading is under its box.", "good")
        return redirect(g.home + "".join(f"#part-{x}" for x in list(edits.changed)[-1:]), 303)
    answers, kinds = _draft(), kinds_of(g.standing.paper)
    if answers and not g.standing.closed:
        has_gaps = kinds.keys() - answers or forms.unreadable(forms.readings(answers, kinds))
        if edits.stale or (has_gaps and "sure" not in form):
            return redirect(url_for("quiz.confirm", stale=edits.stale), 303)
    # Not the draft as it is by now, which another request may have changed.
    return _hand_in(forms.answers_in(form, kinds))


@routes.get("/confirm")
@rules.student
def confirm() -> ResponseReturnValue:
    if g.standing.closed:
        return redirect(g.home, 303)
    answers, kinds = _draft(), kinds_of(g.standing.paper)
    readings = forms.readings(answers, kinds)
    return page(
        "student/confirm",
        title="Submit as it is?",
        answers=answers,
        readings=readings,
        blank=[label for label in kinds if label not in answers],
        unreadable=forms.unreadable(readings),
        stale=[label for label in kinds if label in request.args.getlist("stale")],
    )


@routes.post("/upload")
@rules.student
def upload() -> ResponseReturnValue:
    record, student, file = g.record, g.student, request.files.get("file")
    if record.quiz.policy.is_supervised or not _is_current():
        return _refused(g.standing.closed or "Answer on this page, which has your questions.")
    kinds = kinds_of(g.standing.paper)
    if not kinds.keys().isdisjoint(request.form):
        _save(pressed=True)
    try:
        answers = uploaded_answers(record, student, file.read() if file else b"", kinds)
        with record.writing():
            typed = _draft()
            receipt = submit(record, student, answers, g.standing.paper)
            record.drafts.store(student.id, g.standing.paper, typed, record.now())
    except Refused as reason:
        return _refused(str(reason))
    return _submitted(receipt)


def _paper() -> int:
    """The one that the page in the browser shows."""
    paper: int = request.form.get("paper", g.standing.paper, int)
    return paper if 1 <= paper <= g.standing.paper else int(g.standing.paper)


def _is_current() -> bool:
    return _paper() == g.standing.paper and not g.standing.hidden


def _draft() -> dict[str, str]:
    draft: dict[str, str] = g.record.drafts.of(g.student.id, g.standing.paper)
    return draft


def _kept() -> dict[str, str]:
    """The answers that a retry carries over. They cannot be changed."""
    paper = g.standing.paper
    return g.record.history(g.student.id).kept(paper) if paper > 1 else {}


def _save(pressed: bool) -> forms.Edits:
    record, paper, kept = g.record, g.standing.paper, _kept()
    form = request.form.to_dict()
    labels = [label for label in kinds_of(paper) if label not in kept]
    edits = forms.edits_in(form, labels, _draft(), pressed=pressed)
    if edits.changed:  # most requests of an open page change nothing, and need no lock
        with record.writing(sync=record.quiz.policy.is_supervised):
            edits = forms.edits_in(form, labels, _draft(), pressed=pressed)
            record.drafts.store(g.student.id, paper, edits.changed, record.now())
    return edits


def _hand_in(answers: dict[str, str]) -> ResponseReturnValue:
    try:
        return _submitted(submit(g.record, g.student, answers, _paper()))
    except Refused as reason:
        return _refused(str(reason))


def _submitted(receipt: str) -> ResponseReturnValue:
    current_standing(g.record, g.student)  # draws the paper of a fresh retry
    return redirect(url_for("quiz.receipt", code=receipt), 303)


def _refused(reason: str) -> ResponseReturnValue:
    flash(f"Not submitted. {reason}"[:_MAX_MESSAGE], "bad")
    return redirect(g.home, 303)


def _sheet() -> str:
    record, number, answers = g.record, g.standing.paper, _draft()
    paper = current_app.extensions["sheets"].of(record, g.student)
    kept = {question_of(label) for label in _kept()}
    for question in paper.questions:
        for part in question.parts:
            part.field = None if question.number in kept else part.field
    sent = [s.answers for s in own_submissions() if s.route == "web" and s.paper == number]
    # Names the browser's copy of the draft. It outlasts a link, and differs between courses.
    whose = f"draft/{record.quiz.id}/{g.student.id}/{number}".encode()
    copy = hmac.new(str(record.settings.get("secret")).encode(), whose, "sha256").hexdigest()[:24]
    return page(
        "student/sheet",
        title=record.quiz.title,
        paper=paper,
        answers=answers,
        readings=forms.readings(answers, kinds_of(number)) if answers else {},
        kept=kept,
        unsent=bool(sent) and answers != sent[-1],
        copy=copy,
        live=live_state(),
    )
