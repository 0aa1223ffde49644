"""What the staff's views share: their blueprint, their page frame and the reading of forms."""

import math
from typing import Any

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.errors import InputError
from grader.issuing.edits import check_applied
from grader.model.student import Student
from grader.store.record import Record
from grader.web.pages import page
from grader.web.staff import wording

routes = Blueprint("staff", __name__)


def staff_page(name: str, /, **values: Any) -> str:
    """After a refused form, pass its `problem`: the page fills the form in again from `form`."""
    values.setdefault("notice", wording.DONE.get(request.args.get("done", ""), ""))
    return page(f"staff/{name}", form=request.form, words=wording, **values)


def done(what: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    """Goes on to a page, which says what was done."""
    return redirect(url_for(f"staff.{endpoint}", done=what, **values), 303)


@routes.errorhandler(InputError)
def refuse(error: InputError) -> ResponseReturnValue:
    return page("staff/refusal", title="That cannot be done", problem=wording.plain(error)), 400


def student_asked_for() -> Student:
    found: list[Student] = g.course.people.matching(request.args.get("id", ""))
    if len(found) != 1:
        abort(404, "There is no such student in this course.")
    if "record" in g and not g.record.papers.has(found[0].id):
        abort(404, f"{found[0]} has not been issued this quiz.")
    return found[0]


def number_in(field: str) -> float:
    text = request.form.get(field, "").strip()
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"Give the {field} as a number, such as 2.")
    return number


def check_confirmed() -> None:
    if "sure" not in request.form:
        raise InputError("Nothing was changed. Tick the box to confirm.")


def check_issued_as_written(record: Record) -> None:
    try:
        check_applied(record)
    except InputError:
        raise InputError(
            f"The file of {record.quiz.title} has been edited, and the edit is not issued yet. "
            "Until its author issues it or takes it back, release and gradebooks wait."
        ) from None
