"""Lays a student's variants out as labelled parts, with their points."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.answers.answer_file import part_label
from grader.exercise.model import Part, Variant
from grader.model.quiz import Quiz


class Labelled(NamedTuple):
    label: str
    variant: Variant
    part: Part
    points: float


def labelled_parts(quiz: Quiz, variants: Sequence[Variant]) -> list[Labelled]:
    parts = []
    for number, (entry, variant) in enumerate(zip(quiz.slots, variants, strict=True)):
        total = sum(part.weight for part in variant.parts)
        for index, part in enumerate(variant.parts):
            points = entry.points * part.weight / total
            parts.append(Labelled(part_label(number, index), variant, part, points))
    return parts


def full_marks(quiz: Quiz, variants: Sequence[Variant]) -> float:
    """The points of a sheet, less its dropped parts."""
    if not quiz.policy.drop:
        return quiz.points
    parts = labelled_parts(quiz, variants)
    return round(sum(part.points for part in parts if not quiz.policy.drops(part.label)), 6)
