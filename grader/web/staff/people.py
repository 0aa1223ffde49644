"""The roster and the staff, which only instructors manage."""

import os
import tempfile
from pathlib import Path

import msgspec
from flask import abort, g, request
from flask.typing import ResponseReturnValue

from grader.errors import InputError
from grader.issuing.generate import update_roster
from grader.model.staff import StaffRole
from grader.model.student import Student
from grader.roster.enrolment import enrol
from grader.roster.reading import read_roster
from grader.roster.staff import add_staff, find_staff, remove_staff, renew_staff
from grader.web.access import rules
from grader.web.staff.routing import check_confirmed, done, routes, staff_page
from grader.web.staff.uploads import file_name
from grader.web.staff.wording import plain


@routes.get("/manage")
@rules.instructor
def manage(problem: str = "", invited: tuple[str, str] | None = None) -> str:
    """`invited` is a name, and the link that has just been made for them."""
    return staff_page(
        "manage",
        title="Manage",
        members=g.course.staff.all(),
        students=g.course.people.all(),
        invited=invited,
        problem=problem,
    )


@routes.post("/manage/staff")
@rules.instructor
def change_staff() -> ResponseReturnValue:
    course, form = g.course, request.form
    action, name = form.get("action", ""), " ".join(form.get("name", "").split())
    role: StaffRole = "instructor" if form.get("role") == "instructor" else "ta"
    try:
        if action == "add":
            if course.staff.with_id(name.casefold()):
                raise InputError(f"{name} is on the staff already. Each needs a name of their own.")
            return manage(invited=(name, add_staff(course, name, role)))
        member = find_staff(course, name)
        check_confirmed()
        if action == "renew":
            return manage(invited=(member.name, renew_staff(course, name)))
        if member.id == g.staff.id:
            raise InputError("Ask another instructor to do that, so that you are not locked out.")
        if action == "role":
            add_staff(course, member.name, role)
        elif action == "remove":
            remove_staff(course, name)
        else:
            abort(400)
    except InputError as error:
        return manage(plain(error)), 400
    return done(action, "manage")


@routes.post("/manage/roster")
@rules.instructor
def preview_roster() -> ResponseReturnValue:
    """Says what the roster would change, and changes nothing."""
    upload = request.files.get("file")
    if not upload:
        return manage("Choose a file."), 400
    with tempfile.TemporaryDirectory() as scratch:
        upload.save(path := Path(scratch, file_name(upload)))
        try:
            roster = read_roster(path)
            roll = enrol(g.course, roster, drop_absent=True)
        except InputError as error:
            return manage(plain(error).replace(scratch + os.sep, "")), 400
    return staff_page(
        "roster",
        title="Check the roster",
        count=len(roster),
        new=roll.new,
        changed=[student for student in roll.changed if not student.dropped],
        absent=[student for student in roll.changed if student.dropped],
        roster=msgspec.json.encode(roster).decode(),
    )


@routes.post("/manage/roster/apply")
@rules.instructor
def apply_roster() -> ResponseReturnValue:
    try:
        roster = msgspec.json.decode(request.form.get("roster", ""), type=list[Student])
        update_roster(g.course.folder, roster, drop_absent="drop" in request.form)
    except msgspec.DecodeError:
        return manage("Choose the roster's file again."), 400
    except InputError as error:
        return manage(plain(error)), 400
    return done("roster", "manage")
