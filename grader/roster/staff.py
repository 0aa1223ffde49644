"""Adds and removes named instructors and teaching assistants."""

from grader.errors import InputError, suggest
from grader.model.staff import OWNER, Staff, StaffRole
from grader.store.course import CourseRecord

_MAX_NAME = 200


def add_staff(course: CourseRecord, name: str, role: StaffRole) -> str:
    """Returns the path of their link. Adding someone again changes their role and keeps it."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _MAX_NAME or not name.isprintable() or name.casefold() == OWNER.id:
        raise InputError("Give the person's own name, as the history should show it.")
    member = Staff(name.casefold(), name, role)
    with course.writing():
        course.staff.store(member)
        return course.links.of("i", member.id) or course.links.renew("i", member.id)


def remove_staff(course: CourseRecord, name: str) -> None:
    """Ends their link and sessions. Their decisions stay, under their name."""
    member = find_staff(course, name)
    with course.writing():
        course.staff.remove(member)
        course.links.end("i", member.id)


def renew_staff(course: CourseRecord, name: str) -> str:
    with course.writing():
        return course.links.renew("i", find_staff(course, name).id)


def find_staff(course: CourseRecord, name: str) -> Staff:
    members = course.staff.all()
    for member in members:
        if member.id == " ".join(name.split()).casefold():
            return member
    remedy = suggest(name, [member.name for member in members]) if members else "add them first."
    raise InputError(f"{name} is not on the staff; {remedy}")
