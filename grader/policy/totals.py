"""A student's percentage over a course."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from grader.model.course import Group
from grader.model.grade import Summary


class Total(NamedTuple):
    """`percent` is None while a quiz is held, or nothing counts yet. `groups` is by name."""

    percent: float | None
    groups: dict[str, float | None]
    dropped: list[str]


def total_of(groups: Sequence[Group], quizzes: Mapping[str, Summary]) -> Total:
    """A group with nothing to count gives its weight to the others. Each keeps its best quiz."""
    means: dict[str, float | None] = {}
    weighted, dropped, held = [], [], False
    for group in groups:
        own = {name: quizzes[name] for name in group.quizzes if name in quizzes}
        ranked = sorted((quiz.percent, name) for name, quiz in own.items() if counts(quiz))
        cut = max(0, min(group.drop_lowest, len(ranked) - 1))
        dropped += [name for _, name in ranked[:cut]]
        waits = any(quiz.status == "held" for quiz in own.values())
        held = held or (waits and group.weight > 0)
        mean = fmean(percent for percent, _ in ranked[cut:]) if ranked and not waits else None
        means[group.name] = mean and round(mean, 6)
        if mean is not None and group.weight:
            weighted.append((mean, group.weight))
    percent = None if held or not weighted else round(fmean(*zip(*weighted, strict=True)), 6)
    return Total(percent, means, dropped)


def counts(quiz: Summary) -> bool:
    """A quiz with no deadline never closes by itself, so there work counts as it comes."""
    settled = quiz.phase == "over" or (quiz.status == "graded" and quiz.closes is None)
    return settled and quiz.status not in ("excused", "held") and quiz.max_score > 0
