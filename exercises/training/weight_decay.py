from typing import Annotated

import numpy as np

from grader import Count, Draw, Exercise, Givens, Limits, Mistake, Positive, Vector, Work

BIAS = Mistake("bias-decayed", "You penalised the bias too. Here it is left out.")
NO_HALF = Mistake("no-half", "You lost the ½ in this penalty, which cancels the 2 from the square.")
ASCENT = Mistake("ascent", "You added the gradient. Descent subtracts it.")
NO_RATE = Mistake("no-rate", "You shrank the weights by λ alone. The learning rate scales it too.")
LINEAR = Mistake("linear-decay", "You took off the same amount each step. It shrinks with w.")
ROUNDED_DOWN = Mistake(
    "rounded-down", "You rounded down. After that many steps, it is still above."
)


class Unit(Givens):
    """`weights` and `gradient` start with the bias."""

    weights: Vector
    gradient: Vector
    decay: Positive
    rate: Positive
    idle: Count | None = None
    below: Annotated[float, Limits(gt=0, lt=1)] | None = None

    def __post_init__(self) -> None:
        if not 1 < len(self.weights) == len(self.gradient):
            raise ValueError("weights and gradient must have the same length, of at least 2.")
        if self.rate * self.decay >= 1:
            raise ValueError("The rate times the decay must be below 1.")


def draw(rng: Draw) -> Unit:
    w = rng.given("weights", rng.vector(rng.by_difficulty(3, 3, 4), -4, 4, 0.5, zero=False))
    gradient = rng.vector(len(w), -3, 3, 0.1, zero=False)
    idle = None if rng.difficulty == "easy" else rng.integer(4, 9)
    below = rng.number(0.01, 0.2, 0.01) if rng.difficulty == "hard" else None
    return Unit(w, gradient, rng.number(0.1, 0.6, 0.05), rng.number(0.1, 0.5, 0.1), idle, below)


def solve(given: Unit, work: Work) -> None:
    w = np.array(given.weights)
    decay = np.full(len(w), 2 * given.decay if work.slips(NO_HALF) else given.decay)
    if not work.slips(BIAS):
        decay[0] = 0
    work.step("penalty", decay @ w**2 / 2)
    total = work.step("total_gradient", given.gradient + decay * w)
    w = work.step("updated", w + given.rate * (total if work.slips(ASCENT) else -total))
    if given.idle or given.below:
        factor = work.step("factor", 1 - decay[1] * (1 if work.slips(NO_RATE) else given.rate))
    if given.idle:
        left = 1 - given.idle * (1 - factor) if work.slips(LINEAR) else factor**given.idle
        work.step("decayed", w[1:] * work.rounded(left))
    if given.below:
        steps = np.log(given.below) / np.log(factor)
        work.require(0.05 < steps % 1 < 0.95, "the count must be clear of rounding")
        work.count("steps", np.floor(steps + 1e-9) + (0 if work.slips(ROUNDED_DOWN) else 1))
        work.show(crossing=steps)


exercise = Exercise("Weight decay", draw, solve)
