"""Slips that have no name, for where the named ones are too few."""

import math
import random
from collections.abc import Sequence


def miscalculated(values: Sequence[float], decimals: int, rng: random.Random) -> tuple[float, ...]:
    """`values` with one out by a little, in its second digit or in its only one."""
    index = rng.randrange(len(values))
    value = round(values[index], decimals)
    unit = 10.0 ** (math.floor(math.log10(abs(value) or 1)) - 1)
    unit = max(unit, 1) if value.is_integer() else unit
    wrong = round(value + unit * rng.choice((-3, -2, -1, 1, 2, 3)), decimals) + 0.0
    return (*values[:index], wrong, *values[index + 1 :])
