"""The practice pages: pick a topic, be marked step by step, try another."""

import random
from collections.abc import Mapping
from functools import cache
from typing import get_args

from flask import Blueprint, abort, g, redirect, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from grader.answers.answer_file import part_label
from grader.answers.kinds import Kind
from grader.exercise.bank import exercise_ids, load_exercise
from grader.exercise.draw import Difficulty
from grader.exercise.variants import Request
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
from grader.web.practice.rounds import choose, fresh_variant

routes = Blueprint("practice", __name__)

TOPICS = {
    "perceptron": "Perceptrons",
    "network": "Networks",
    "backprop": "Backpropagation",
    "descent": "Gradient descent",
    "conv": "Convolution",
    "pool": "Pooling",
    "attention": "Attention",
    "mdp": "Markov decision processes",
    "q": "Q-learning",
}
_DIFFICULTIES = get_args(Difficulty)


@routes.get("")
@rules.student
def menu() -> str:
    titles = _titles()
    topics = {
        topic: {name: titles[name] for name in _exercises_of(topic)}
        for topic in TOPICS
        if _exercises_of(topic)
    }
    weak = [titles[name] for name, misses in g.rounds.history().items() if any(misses)]
    return page("practice/menu", title="Practice", topics=topics, names=TOPICS, weak=weak)


@routes.post("")
@rules.student
def start() -> ResponseReturnValue:
    topic, difficulty = request.form.get("topic", ""), request.form.get("difficulty", "medium")
    names = _exercises_of(topic)
    if not names or difficulty not in _DIFFICULTIES:
        abort(400, "Choose a topic and a difficulty from the lists.")
    wanted = Request(_DIFFICULTIES[_DIFFICULTIES.index(difficulty)], g.conventions)
    history = g.rounds.history()
    while names:
        name = choose(names, history, random.SystemRandom())
        if variant := fresh_variant(name, wanted, g.is_assigned):
            return redirect(f"/practice/{g.rounds.start(topic, difficulty, variant)}", 303)
        names.remove(name)
    abort(409, "Every variant that came up is part of the quiz. Choose another topic.")


@routes.route("/<name>", methods=["GET", "POST"])
@rules.student
def play(name: str) -> str:
    current = _round(name)
    variant, kinds = current.variant, _kinds(current)
    exercise = load_exercise(variant.exercise)
    answers = forms.answers_in(request.form, kinds)
    worked = request.form.get("action") == "solution"
    typed = {p.step: answers.get(label, "") for label, p in zip(kinds, variant.parts, strict=True)}
    marks = dict(zip(kinds, mark_question(exercise, variant, typed), strict=True))
    statuses = {mark.status for mark in marks.values()}
    solved = statuses == {"correct"}
    missed = not solved and (worked or bool(statuses & {"wrong", "mistake"}))
    if solved or missed:
        g.rounds.note(name, missed)

    text = write_question(exercise, variant)
    marked = {label: Marked(answers[label], marks[label], marks[label].share) for label in answers}
    paper = Paper(Heading("", ""), "", "", [text], dict.fromkeys(kinds, 1), marked)
    [question] = outline(paper, "released" if worked else "feedback", HTML).questions
    for part in question.parts:
        part.field = field_for(kinds[part.label])
    hints = [Markup(HTML.prose(part.hint, text.figures)) for part in text.parts]
    return page(
        "practice/round",
        title="Practice",
        round=current,
        q=question,
        hints=dict(zip(kinds, hints, strict=True)),
        answers=answers,
        marks=marks,
        solved=solved,
    )


@routes.post("/<name>/read")
@rules.student
def read(name: str) -> Mapping[str, str]:
    kinds = _kinds(_round(name))
    return forms.readings(forms.answers_in(request.form, kinds), kinds)


def _round(name: str) -> Round:
    found: Round = g.rounds.find(name) or abort(404)
    if g.is_assigned(found.variant):  # a student added since may have drawn it
        abort(409, "This question is no longer available for practice. Choose another.")
    return found


def _kinds(current: Round) -> dict[str, Kind]:
    return {part_label(0, index): part.kind for index, part in enumerate(current.variant.parts)}


def _exercises_of(topic: str) -> list[str]:
    """`topic` is a topic, one exercise, or empty for the whole bank."""
    return [name for name in exercise_ids() if topic in ("", name, name.partition(".")[0])]


@cache
def _titles() -> dict[str, str]:
    return {name: load_exercise(name).title for name in exercise_ids()}
