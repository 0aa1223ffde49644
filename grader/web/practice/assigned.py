"""Recognises what practice must not solve: a class's variants, and a student's own keys."""

import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from grader.answers.kinds import Formulas, Numeric
from grader.exercise.closed import opened
from grader.exercise.givens import numbers_in
from grader.exercise.model import Exercise, Part, Variant
from grader.grading.decisions import is_released
from grader.render.question import write_question
from grader.reports.returned import Keys
from grader.store.record import Record

_SPACING = re.compile(r"\s|\\[,;!]|\\left|\\right")
# A shorter key, such as 1 or x_2, turns up anywhere by chance, and so tells nothing.
_TELLING_NUMBERS, _TELLING_LATEX = 6, 12


class Assigned:
    """Follows the record, which may gain papers while the server runs."""

    def __init__(self) -> None:
        self._prints: defaultdict[str, set[int]] = defaultdict(set)
        self._last_row: defaultdict[str, int] = defaultdict(int)
        self._lock = threading.Lock()

    def holds(self, record: Record, variant: Variant) -> bool:
        """Whether anyone was given it in this quiz, and not everyone may see its solution."""
        quiz = record.quiz.id
        if not any(variant.exercise in entry.names for entry in record.quiz.question):
            return False
        if is_released(record) and not Keys(record).in_use:
            return False
        with self._lock:
            for paper in record.papers.after(self._last_row[quiz]):
                for issued in paper.variants():
                    self._prints[quiz].update(_fingerprints(issued))
                self._last_row[quiz] = paper.id
            return not self._prints[quiz].isdisjoint(_fingerprints(variant))


class OwnKeys:
    """Other givens can have the same key: two networks often share the formula of a δ."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self._answers = {answer for variant in variants for answer in _telling_answers(variant)}
        formulas = {latex for v in variants for part in v.parts for latex in _formulas(part)}
        self._formulas = {latex for latex in formulas if len(latex) >= _TELLING_LATEX}

    def shown_by(self, exercise: Exercise[Any], variant: Variant) -> bool:
        """As one of its keys, or as a line of its working."""
        if not self._answers.isdisjoint(_telling_answers(variant)):
            return True
        if not self._formulas:
            return False
        text = write_question(exercise, variant)
        shown = [text.stem, *(x for p in text.parts for x in (p.prompt, p.hint, p.solution))]
        shown += [latex for part in variant.parts for latex in _formulas(part)]
        whole = _SPACING.sub("", "&".join(shown))
        return any(latex in whole for latex in self._formulas)


def _telling_answers(variant: Variant) -> list[tuple[str, str]]:
    return [
        (variant.exercise, part.answer)
        for part in variant.parts
        if isinstance(part.kind, Formulas)
        or (isinstance(part.kind, Numeric) and len(part.answer) >= _TELLING_NUMBERS)
    ]


def _formulas(part: Part) -> list[str]:
    if not isinstance(part.kind, Formulas):
        return []
    single = msgspec.structs.replace(part.kind, size=None)
    return [_SPACING.sub("", single.latex((entry,))) for entry in part.key]


def _fingerprints(variant: Variant) -> tuple[int, int]:
    """The same givens; or the same numbers and keys, which is one question in another story."""
    givens = msgspec.json.encode(variant.givens, order="sorted")
    numbers = frozenset(numbers_in(variant.givens))
    keys = tuple(part.key for part in opened(variant).parts)
    return hash((variant.exercise, givens)), hash((variant.exercise, numbers, keys))
