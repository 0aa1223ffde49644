from grader import Draw, Exercise, Work

from ..network import wording
from ..network.layered import require_lively
from . import explain
from .backward import (
    BACKWARD_MISTAKES,
    CONVENTIONS,
    Example,
    backward,
    draw_example,
    given_forward,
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
    work.show(layers=layers, backs=backward(layers, given.y, work, work.step))


exercise = Exercise(
    "The δs of backpropagation", draw, solve, mistakes=BACKWARD_MISTAKES, conventions=CONVENTIONS
)
