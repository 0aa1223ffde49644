"""How far a right answer may lie from the key, derived by replaying with rounding."""

from collections.abc import Sequence

from grader.answers.kinds import Entries, Entry
from grader.answers.numbers import terminates

# Room for floating-point dust in an exact answer, such as one pasted from a program.
EXACT = 1e-9


def allowance(value: Entry, decimals: int, drift: float = 0.0) -> float:
    """The tolerance of one entry, which rounding earlier steps moves by `drift`."""
    if not isinstance(value, float):
        return 0.0
    if drift < EXACT and terminates(value, decimals):
        return EXACT
    half_unit = 0.5 * 10.0**-decimals
    if drift < EXACT and terminates(value, 9):
        return half_unit
    # Values inside the step, such as an exponential, get rounded too: to 3 decimals or more.
    return half_unit + drift + min(half_unit, 0.0005)


def tolerances(key: Entries, rounded: Sequence[Entries], decimals: int) -> tuple[float, ...]:
    """A tolerance for each entry of `key`, given what students who round would reach."""
    if not rounded:
        return tuple([allowance(value, decimals) for value in key])
    return tuple(
        [
            allowance(value, decimals, max([drift(value, other) for other in others]))
            for value, *others in zip(key, *rounded, strict=True)
        ]
    )


def drift(value: Entry, other: Entry) -> float:
    if isinstance(value, float) and isinstance(other, float) and value != other:
        return abs(value - other)
    return 0.0
