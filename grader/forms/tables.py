"""Tables of a function's values. They run in even steps, so none points to an answer."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from grader.exercise.draw import Unsound
from grader.exercise.model import Table

_STEPS = (1, 0.5, 0.25, 0.1, 0.05)
_MAX_ROWS = 32
# What reading along a straight line may be out by, in units of the last decimal asked for.
_MAX_ERROR = 0.25


class Function(NamedTuple):
    latex: str
    of: Callable[[float], float]
    inverse: Callable[[float], float]
    # How its values below 0 follow from those above.
    mirror: str = ""


FUNCTIONS = {
    "sigmoid": Function(
        r"\sigma(t)",
        lambda t: 1 / (1 + math.exp(-t)),
        lambda y: math.log(y / (1 - y)),
        r"\sigma(-t) = 1 - \sigma(t)",
    ),
    "tanh": Function(r"\tanh t", math.tanh, math.atanh, r"\tanh(-t) = -\tanh t"),
    "exp": Function("e^t", math.exp, math.log),
    "ln": Function(r"\ln t", math.log, math.exp),
    "sqrt": Function(r"\sqrt{t}", math.sqrt, lambda y: y * y),
}


def looked_up(value: float) -> tuple[str, float] | None:
    """The function that gives this value or its negative, and the plain number that it is of."""
    roundings: list[Callable[[float], float]] = [
        lambda t: round(t, 4),
        lambda t: float(Fraction(t).limit_denominator(20)),
    ]
    for plain in roundings:
        for name, function in FUNCTIONS.items():
            for y in (value, -value):
                with suppress(ValueError, ArithmeticError):
                    at = plain(function.inverse(y))
                    if math.isclose(function.of(at), y, rel_tol=1e-12):
                        return name, at
    return None


def tabulate(name: str, wanted: Sequence[float], decimals: int) -> Table:
    """The shortest table that gives the function at each of `wanted`. Raises Unsound."""
    function = FUNCTIONS[name]
    wanted = [abs(t) if function.mirror else t for t in wanted]
    low, high = math.floor(min(wanted)), max(math.ceil(max(wanted)), 2 if name == "sqrt" else 1)
    for step in _STEPS:
        start = 0 if function.mirror else max(low, step) if name == "ln" else low
        rows = max(round((high - start) / step) + 1, 6)
        if rows <= _MAX_ROWS and min(wanted) >= start:
            error = max(_error(function, t, step) for t in wanted)
            if error <= _MAX_ERROR * 10.0**-decimals:
                return Table(name, start, step, rows)
    raise Unsound(f"its table of {name} would be too long")


def _error(function: Function, at: float, step: float) -> float:
    below = math.floor(at / step + 1e-9) * step
    rise = (function.of(below + step) - function.of(below)) / step
    return abs(function.of(below) + rise * (at - below) - function.of(at))
