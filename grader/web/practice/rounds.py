"""Which exercise a student practises next, and its fresh variant."""

import random
import secrets
from collections.abc import Callable, Sequence
from typing import Any

from grader.exercise.model import Exercise, Variant
from grader.exercise.variants import Request, make_variant

_MAX_DRAWS = 20


def choose(names: Sequence[str], history: dict[str, list[bool]], rng: random.Random) -> str:
    """An exercise that went well weighs 1, an untried one 2, and each recent miss adds 5."""
    weights = [1 + 5 * sum(history[name]) if name in history else 2 for name in names]
    return rng.choices(names, weights)[0]


def fresh_variant(
    exercise: Exercise[Any], request: Request, gives_away: Callable[[Variant], bool]
) -> Variant | None:
    """None if nearly every variant of the exercise would give something away."""
    for _ in range(_MAX_DRAWS):
        variant = make_variant(exercise, secrets.token_hex(16), request)
        if not gives_away(variant):
            return variant
    return None
