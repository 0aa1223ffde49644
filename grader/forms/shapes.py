"""What must be the same on every student's paper: sizes, named methods and steps."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from grader.answers.kinds import Choice, Choices
from grader.exercise.closed import opened
from grader.exercise.model import Exercise, Part, Variant


class Shape(NamedTuple):
    """Everything about the open question but its numbers and its story."""

    givens: tuple[str, ...]
    parts: tuple[Hashable, ...]
    decimals: int


def shape_of(exercise: Exercise[Any], variant: Variant) -> Shape:
    parts = tuple(map(_asked, opened(variant).parts))
    return Shape(outline_of(exercise, variant.givens), parts, variant.decimals)


def outline_of(exercise: Exercise[Any], givens: Mapping[str, Any]) -> tuple[str, ...]:
    kind: type = exercise.givens
    return tuple(_outline(value, _settings(kind)) for value in givens.values())


def _asked(part: Part) -> Hashable:
    kind = part.kind
    size = len(kind.options) if isinstance(kind, Choice | Choices) else getattr(kind, "shape", ())
    return kind.name, size


def _outline(value: Any, settings: frozenset[str]) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        items = [_outline(item, settings) for item in value]
        # A list of methods has an order, as a network's activations do. Other things are shuffled.
        return str(items if settings.issuperset(items) else sorted(items))
    if isinstance(value, str):
        return value if value in settings else "name"
    return str(value) if value is None or isinstance(value, bool) else "number"


@cache
def _settings(givens: type) -> frozenset[str]:
    """The words that the givens' types list, such as relu. Any other word is story."""
    return frozenset(_literals(givens, ()))


def _literals(kind: Any, within: tuple[Any, ...]) -> Iterator[str]:
    if get_origin(kind) is Literal:
        yield from (value for value in get_args(kind) if isinstance(value, str))
    elif kind not in within:
        is_class = isinstance(kind, type) and not get_args(kind)
        for inner in get_type_hints(kind).values() if is_class else get_args(kind):
            yield from _literals(inner, (*within, kind))
