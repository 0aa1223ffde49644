"""Exercise generator and autograder for neural networks and reinforcement learning.

Names are imported on first use, so that a command pays only for what it runs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.answers.formula import Formula as Formula
    from grader.answers.numbers import format_number as format_number
    from grader.course.adjust import deadline as deadline
    from grader.course.adjust import extend as extend
    from grader.course.adjust import override as override
    from grader.course.adjust import release as release
    from grader.course.check import check as check
    from grader.course.demo import issue_demo as issue_demo
    from grader.course.feedback import write_feedback as write_feedback
    from grader.course.generate import generate as generate
    from grader.course.grading import grade_class as grade_class
    from grader.course.record import Record as Record
    from grader.course.report import class_report as class_report
    from grader.course.results import write_grades_csv as write_grades_csv
    from grader.course.roster import read_roster as read_roster
    from grader.course.show import show as show
    from grader.course.solve import list_exercises as list_exercises
    from grader.course.solve import solve as solve
    from grader.course.starter import init_course as init_course
    from grader.course.students import Student as Student
    from grader.course.students import numbered_students as numbered_students
    from grader.course.verify import verify as verify
    from grader.errors import InputError as InputError
    from grader.exercise.draw import Draw as Draw
    from grader.exercise.givens import Givens as Givens
    from grader.exercise.givens import Matrix as Matrix
    from grader.exercise.givens import Vector as Vector
    from grader.exercise.givens import check_names as check_names
    from grader.exercise.givens import check_rectangular as check_rectangular
    from grader.exercise.model import Exercise as Exercise
    from grader.exercise.work import Work as Work
    from grader.figures.canvas import Canvas as Canvas
    from grader.figures.canvas import Figure as Figure
    from grader.platforms.export import export as export
    from grader.platforms.gradebook import write_gradebook as write_gradebook
    from grader.platforms.junit import write_junit as write_junit
    from grader.web.links import instructor_link as instructor_link
    from grader.web.links import student_links as student_links
    from grader.web.server import practice as practice
    from grader.web.server import serve as serve

_EXPORTS = {
    "answers.formula": ("Formula",),
    "answers.numbers": ("format_number",),
    "course.demo": ("issue_demo",),
    "course.report": ("class_report",),
    "course.solve": ("list_exercises", "solve"),
    "course.starter": ("init_course",),
    "course.verify": ("verify",),
    "course.adjust": ("deadline", "extend", "override", "release"),
    "course.generate": ("generate",),
    "course.record": ("Record",),
    "course.roster": ("read_roster",),
    "course.show": ("show",),
    "course.students": ("Student", "numbered_students"),
    "course.check": ("check",),
    "course.feedback": ("write_feedback",),
    "course.grading": ("grade_class",),
    "course.results": ("write_grades_csv",),
    "platforms.junit": ("write_junit",),
    "errors": ("InputError",),
    "exercise.draw": ("Draw",),
    "exercise.givens": ("Givens", "Matrix", "Vector", "check_names", "check_rectangular"),
    "exercise.model": ("Exercise",),
    "exercise.work": ("Work",),
    "figures.canvas": ("Canvas", "Figure"),
    "platforms.export": ("export",),
    "platforms.gradebook": ("write_gradebook",),
    "web.links": ("instructor_link", "student_links"),
    "web.server": ("practice", "serve"),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
