"""What comes back to a student: receipts, marks and the replies to their appeals."""

from collections import defaultdict

from flask import abort, current_app, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.answers.answer_file import question_of
from grader.errors import InputError
from grader.exercise.plain import is_plain
from grader.grading import appeals
from grader.grading.decisions import MAX_REASON
from grader.grading.grades import grade_student
from grader.issuing.keys import contradiction
from grader.paper.returning import counted_papers
from grader.policy.lateness import charge, days_late, in_days
from grader.render.formats import View
from grader.render.markup import HTML
from grader.render.outline import outline
from grader.reports.returned import Keys, marked_paper, remarks
from grader.web import forms
from grader.web.access import rules
from grader.web.attempts import web_submissions
from grader.web.pages import page
from grader.web.student.quiz import kinds_of, routes
from grader.web.student.standing import own_submissions


@routes.get("/receipts/<code>")
@rules.student
def receipt(code: str) -> str:
    quiz, past = g.record.quiz, web_submissions(g.record.history(g.student.id))
    found = next((entry for entry in past if entry.receipt == code), None) or abort(404)
    readings = {} if g.standing.hidden else forms.readings(found.answers, kinds_of(found.paper))
    days = days_late(quiz, g.standing.due, found.received_by)
    return page(
        "student/receipt",
        title="Receipt",
        submission=found,
        number=past.index(found) + 1,
        late=in_days(days) if days else "",
        cost=charge(quiz.policy, days),
        readings=readings,
        unreadable=forms.unreadable(readings),
    )


@routes.get("/results")
@rules.student
def results() -> str:
    """The only page of a quiz that marks or solves anything for a student."""
    record, student, shows = g.record, g.student, g.standing.shows
    if shows == "none" or g.standing.phase == "coming":
        return page("student/results", title=record.quiz.title, grade=None, paper=None, notes=[])
    grade, paper = grade_student(record, student), None
    variants = record.papers.variants(student.id, grade.paper)
    if wrong := contradiction(record.own, student.id, variants):  # its message quotes a key
        current_app.logger.error("%s", wrong)
        abort(503, "Results are not available until your instructor has checked the keys.")
    has_marks = shows == "released" or (shows == "full" and grade.status == "graded")
    if has_marks and not g.standing.hidden:
        keys = Keys(record)
        keys.note_disclosure([grade])
        view: View = "released" if shows == "released" else "feedback"
        paper = outline(marked_paper(record, grade, keys.in_use), view, HTML)
    threads = defaultdict(list)
    for thread in appeals.threads(record.history(student.id)):
        threads[thread.appeal.label].append(thread)
    counted, past = grade.attempt.submissions if grade.attempt else (), own_submissions()
    return page(
        "student/results",
        title=record.quiz.title,
        grade=grade,
        paper=paper,
        notes=paper.notes if paper else remarks(grade),
        counted=[number for number, entry in enumerate(past, 1) if entry.id in counted],
        past=past,
        is_scanned=bool(paper and counted_papers(record, grade)),
        threads=threads,
        max_appeals=appeals.MAX_APPEALS_A_PART,
        max_reason=MAX_REASON,
        missed={
            question_of(p.label): p.exercise
            for p in grade.parts
            if p.falls_short and not is_plain(p.exercise)
        },
    )


@routes.post("/appeal")
@rules.student
def appeal() -> ResponseReturnValue:
    label, text = request.form.get("label", ""), request.form.get("text", "").replace("\r\n", "\n")
    try:
        appeals.appeal(g.record, g.student, label, text)
    except InputError as error:
        abort(409, str(error))
    flash(f"Your request on {label} was sent. The reply will appear under it.", "good")
    return redirect(url_for("quiz.results", _anchor=f"part-{label}"), 303)
