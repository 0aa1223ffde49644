"""Every route states who may open it, with one of these below its route decorator."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from flask import Flask

Rule = Literal["public", "student", "ta", "instructor"]
View = TypeVar("View", bound=Callable[..., Any])


def public(view: View) -> View:
    """Anyone. No session is looked up and no form token checked."""
    return _stating("public", view)


def student(view: View) -> View:
    """A student on the roster, as `g.student`. Never a member of staff."""
    return _stating("student", view)


def ta(view: View) -> View:
    """Any member of staff, as `g.staff`."""
    return _stating("ta", view)


def instructor(view: View) -> View:
    return _stating("instructor", view)


def rule_of(app: Flask, endpoint: str) -> Rule:
    rule: Rule | None = getattr(app.view_functions[endpoint], "access_rule", None)
    if rule is None:
        raise LookupError(f"The route {endpoint} does not state who may open it.")
    return rule


def check_rules(app: Flask) -> None:
    for endpoint in app.view_functions:
        rule_of(app, endpoint)


def _stating(rule: Rule, view: View) -> View:
    view.__dict__["access_rule"] = rule
    return view
