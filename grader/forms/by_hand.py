"""Questions for those with no calculator: how hard the sums are, and what must be looked up."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace

from grader.exercise.draw import Unsound
from grader.exercise.givens import numbers_in
from grader.exercise.model import Part, Variant
from grader.exercise.replay import Replay
from grader.exercise.tolerance import EXACT
from grader.exercise.work import Rounding, Work
from grader.forms.tables import looked_up, tabulate

T = TypeVar("T")

_MAX_DIGITS = 5
_MAX_DIVISOR = 3000
# An answer of fewer tolerances than this could be guessed.
_CLEARANCE = 4


class _Jottings(Work):
    """Keeps the nameless values too."""

    jotted: list[float]

    def rounded(self, value: T) -> T:
        self.jotted += np.ravel(np.asarray(value, dtype=float)).tolist()
        return super().rounded(value)


def by_hand(replay: Replay, variant: Variant) -> tuple[float, Variant]:
    """The effort of the arithmetic, and the variant with its tables. Raises Unsound.

    Someone who rounds all they write reaches only short decimals, simple fractions, and values of
    functions. So the last can be told by their looks, and nobody need declare them.
    """
    effort = sum(_digits(x, 9) ** 2 for x in numbers_in(variant.givens))
    wanted: dict[str, list[float]] = {}
    for value in _written(replay):
        if (digits := _digits(value, variant.decimals)) > _MAX_DIGITS:
            raise Unsound("its numbers grow too long")
        effort += digits**2
        if _is_arithmetic(value):
            continue
        if not (found := looked_up(value)):
            raise Unsound("it needs a value that neither short sums nor a table would give")
        wanted.setdefault(found[0], []).append(found[1])
    if not wanted:
        return effort, variant
    tables = tuple(tabulate(name, at, variant.decimals) for name, at in sorted(wanted.items()))
    parts = tuple(_widened(part, variant.decimals) for part in variant.parts)
    return effort + sum(t.rows for t in tables), replace(variant, parts=parts, tables=tables)


def _written(replay: Replay) -> Iterator[float]:
    work = _Jottings(
        replay.conventions, replay.decimals, replay.derivatives, rounding=Rounding.EVERYTHING
    )
    work.jotted = []
    with np.errstate(all="ignore"):
        replay.exercise.solve(replay.givens, work)
    values: list[Any] = [x for step in work.steps.values() if not step.judge for x in step.entries]
    return (x for x in values + work.jotted if isinstance(x, float) and math.isfinite(x))


def _digits(value: float, decimals: int) -> int:
    return len(f"{abs(value):.{decimals}f}".replace(".", "").strip("0"))


def _is_arithmetic(value: float) -> bool:
    simple = (round(value, 9), float(Fraction(value).limit_denominator(_MAX_DIVISOR)))
    return any(math.isclose(value, near, rel_tol=1e-13, abs_tol=1e-14) for near in simple)


def _widened(part: Part, decimals: int) -> Part:
    """Reading between a table's entries can change the last decimal."""
    if max(part.tolerance, default=0) <= EXACT:
        return part
    tolerance = tuple(t + 0.5 * 10.0**-decimals * (t > EXACT) for t in part.tolerance)
    pairs = [(abs(x), t) for x, t in zip(part.key, tolerance, strict=True) if isinstance(x, float)]
    if any(1e-12 < x <= t for x, t in pairs) or all(x < _CLEARANCE * t for x, t in pairs):
        raise Unsound(f"{part.step} is too small for the decimals of a table")
    return replace(part, tolerance=tolerance)
