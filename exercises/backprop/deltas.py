from grader import Draw, Exercise, Work

from ..network import wording
from ..network.layered import require_lively
from ..network.solver import Array
from . import explain
from .backward import (
    BACKWARD_MISTAKES,
    CONVENTIONS,
    Example,
    backward,
    draw_example,
    given_forward,
    rounding_spread,
    rounding_tolerance,
)

__all__ = ["exercise", "explain", "wording"]


def draw(rng: Draw) -> Example:
    if rng.difficulty == "easy":
        return draw_example(rng, (2, 2, 1), ["sigmoid", "sigmoid"])
    if rng.difficulty == "medium":
        return draw_example(rng, (2, 2, 2), [rng.pick(("sigmoid", "tanh")), "sigmoid"])
    return draw_example(rng, (2, 3, 2, 2), ["relu", rng.pick(("sigmoid", "tanh")), "sigmoid"])


def solve(given: Example, work: Work) -> None:
    layers = given_forward(given, work)
    require_lively(layers, work)
    spreads = iter(rounding_spread(backward(layers, given.y, work, lambda _, d: d), given.y))

    def ask(name: str, delta: Array) -> Array:
        spread = float(next(spreads).max())
        return work.step(name, delta, tolerance=rounding_tolerance(given, spread, work))

    work.show(layers=layers, backs=backward(layers, given.y, work, ask))


exercise = Exercise(
    "The δs of backpropagation", draw, solve, mistakes=BACKWARD_MISTAKES, conventions=CONVENTIONS
)
