"""The practice pages: pick a topic, be marked step by step, try another.

`g.rounds` holds the visitor's rounds, and `g.catalogue` what they may practise.
"""

import random
from collections import defaultdict
from typing import Any, NamedTuple, get_args

from flask import Blueprint, abort, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from grader.answers.answer_file import part_label
from grader.answers.kinds import Kind
from grader.exercise.draw import Difficulty
from grader.marking.marks import Mark
from grader.marking.question import mark_question
from grader.render.fields import field_for
from grader.render.markup import HTML
from grader.render.outline import outline
from grader.render.paper import Heading, Marked, Paper
from grader.render.question import write_question
from grader.store.practice import Round
from grader.web import forms
from grader.web.access import rules
from grader.web.pages import page
from grader.web.practice.catalogue import TOPICS, topic_of
from grader.web.practice.rounds import choose, fresh_variant

routes = Blueprint("practice", __name__)

_DIFFICULTIES = get_args(Difficulty)
_SLIPS_SHOWN = 5


class Progress(NamedTuple):
    """`missed` is about the last round, and None where there was none."""

    name: str
    title: str
    missed: bool | None


@routes.get("")
@rules.student
def menu() -> str:
    history, topics = g.rounds.history(), defaultdict(list)
    titles = {name: g.catalogue.exercise(name).title for name in g.catalogue.names()}
    for name, title in titles.items():
        missed = history[name][-1] if name in history else None
        topics[topic_of(name)].append(Progress(name, title, missed))
    return page(
        "practice/menu",
        title="Practice",
        topics=topics,
        names=TOPICS,
        titles=titles,
        slips=g.catalogue.slips()[:_SLIPS_SHOWN],
        unfinished={key: name for key, name in g.rounds.unfinished().items() if name in titles},
    )


@routes.post("")
@rules.student
def start() -> ResponseReturnValue:
    """`topic` is a topic, one exercise, or empty for everything."""
    topic, level = request.form.get("topic", ""), request.form.get("difficulty", "medium")
    names = [name for name in g.catalogue.names() if topic in ("", name, topic_of(name))]
    if not names or level not in _DIFFICULTIES:
        abort(400, "Choose a topic and a difficulty from the lists.")
    history = g.rounds.history()
    while names:
        name = choose(names, history, random.SystemRandom())
        exercise, wanted = g.catalogue.exercise(name), g.catalogue.request(name, level)
        if variant := fresh_variant(exercise, wanted, g.catalogue.gives_away):
            return redirect(url_for(".play", name=g.rounds.start(topic, level, variant)), 303)
        names.remove(name)
    flash("That would give away part of a quiz, so it opens once the quiz is returned.", "warn")
    return redirect(url_for(".menu"), 303)


@routes.get("/<name>")
@rules.student
def play(name: str) -> str:
    current = _round(name)
    work, kinds, marks = current.work, _kinds(current), _marks(current)
    text = write_question(g.catalogue.exercise(current.variant.exercise), current.variant)
    marked = {label: Marked(work.typed[label], mark, mark.share) for label, mark in marks.items()}
    paper = Paper(Heading("", ""), "", "", [text], dict.fromkeys(kinds, 1), marked)
    [question] = outline(paper, "released" if work.shows_solution else "feedback", HTML).questions
    for part in question.parts:
        part.field = field_for(kinds[part.label])
    hints = [Markup(HTML.prose(part.hint, text.figures)) for part in text.parts]
    return page(
        "practice/round",
        title="Practice",
        round=current,
        q=question,
        hints=dict(zip(kinds, hints, strict=True)),
        answers=work.typed,
        readings=forms.readings({k: x for k, x in work.typed.items() if k not in marks}, kinds),
        marks=marks,
        solved=_is_solved(current, marks),
    )


@routes.post("/<name>")
@rules.student
def check(name: str) -> ResponseReturnValue:
    current = _round(name)
    if problem := _save(current, pressed=True).problem:
        flash(problem, "bad")
    work = current.work
    work.checked = dict(work.typed)
    work.shows_solution |= request.form.get("action") == "solution"
    g.rounds.store(current)
    marks = _marks(current)
    if _is_solved(current, marks):
        g.rounds.note(name, missed=False)
    elif work.shows_solution or any(m.status in ("wrong", "mistake") for m in marks.values()):
        g.rounds.note(name, missed=True)
    part = request.form.get("part")
    return redirect(url_for(".play", name=name, _anchor=part and f"part-{part}"), 303)


@routes.post("/<name>/read")
@rules.student
def read(name: str) -> dict[str, Any]:
    current: Round = g.rounds.find(name) or abort(404)
    edits = _save(current, pressed=False)
    return {"parts": forms.saved_parts(request.form, _kinds(current), current.work.typed, edits)}


def _round(name: str) -> Round:
    found: Round = g.rounds.find(name) or abort(404)
    # A paper that was issued since may have drawn it.
    if found.variant.exercise not in g.catalogue.names() or g.catalogue.gives_away(found.variant):
        abort(409, "This question is no longer available for practice. Choose another.")
    return found


def _save(current: Round, pressed: bool) -> forms.Edits:
    work = current.work
    edits = forms.edits_in(request.form, _kinds(current), work.typed, pressed=pressed)
    if edits.changed:
        work.typed = {label: x for label, x in (work.typed | edits.changed).items() if x}
        g.rounds.store(current)
    return edits


def _kinds(current: Round) -> dict[str, Kind]:
    return {part_label(0, index): part.kind for index, part in enumerate(current.variant.parts)}


def _marks(current: Round) -> dict[str, Mark]:
    """Of the answers that have not changed since they were checked."""
    variant, work, labels = current.variant, current.work, _kinds(current)
    checked = dict(work.checked.items() & work.typed.items())
    typed = {p.step: checked.get(label, "") for label, p in zip(labels, variant.parts, strict=True)}
    marks = mark_question(g.catalogue.exercise(variant.exercise), variant, typed)
    return {label: mark for label, mark in zip(labels, marks, strict=True) if label in checked}


def _is_solved(current: Round, marks: dict[str, Mark]) -> bool:
    return [mark.status for mark in marks.values()] == ["correct"] * len(current.variant.parts)
