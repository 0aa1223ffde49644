from typing import Literal

import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Positive, Vector, Work

OTHER_SLOPE = Mistake("other-slope", "You mixed up the slopes of the sigmoid and of tanh.")
TWICE = Mistake("activated-twice", "You took the slope at z = a. The values given are outputs.")
NO_WEIGHTS = Mistake("no-weights", "You multiplied only the slopes. Each weight is a factor too.")
ADDED = Mistake("factors-added", "You added the layers' factors. Along a chain they multiply.")
ROUNDED_DOWN = Mistake("rounded-down", "You rounded down. At that depth, it can still be above.")
ONE_SKIP = Mistake("one-skip", "You added 1 once. Every layer has a skip connection of its own.")


class Chain(Givens):
    """`bound` limits the weights of a deeper chain."""

    weights: Vector
    outputs: Vector
    activation: Literal["sigmoid", "tanh"] = "sigmoid"
    bound: Positive | None = None
    ask_skip: bool = False

    def __post_init__(self) -> None:
        low, limit = (0, 4) if self.activation == "sigmoid" else (-1, 1)
        if len(self.weights) != len(self.outputs):
            raise ValueError("weights and outputs must have the same length.")
        if not all(low < a < 1 for a in self.outputs):
            raise ValueError(f"The outputs of {self.activation} lie between {low} and 1.")
        if self.bound and self.bound >= limit:
            raise ValueError(f"The gradient need not vanish unless the bound is below {limit}.")


def draw(rng: Draw) -> Chain:
    if rng.difficulty == "hard":
        weights = rng.given("weights", rng.vector(4, -1.5, 1.5, 0.1, zero=False))
        outputs = rng.vector(len(weights), -0.9, 0.9, 0.1, zero=False)
        return Chain(weights, outputs, "tanh", rng.number(0.5, 0.95, 0.01), True)
    weights = rng.given("weights", rng.vector(rng.by_difficulty(3, 4, 4), -3, 3, 0.5, zero=False))
    bound = None if rng.difficulty == "easy" else rng.number(1.5, 3.7, 0.1)
    return Chain(weights, rng.vector(len(weights), 0.1, 0.9, 0.05), "sigmoid", bound)


def solve(given: Chain, work: Work) -> None:
    a, sigmoid = np.array(given.outputs), (given.activation == "sigmoid") != work.slips(OTHER_SLOPE)
    if work.slips(TWICE):
        a = 1 / (1 + np.exp(-a)) if sigmoid else np.tanh(a)
    slopes = work.step("slopes", a * (1 - a) if sigmoid else 1 - a**2)
    factors = work.step("factors", slopes * (1 if work.slips(NO_WEIGHTS) else given.weights))
    gradient = work.step("gradient", factors.sum() if work.slips(ADDED) else factors.prod())
    work.require(0.01 < abs(gradient) < 0.2, "the gradient must shrink, but stay readable")
    if given.bound:
        most = given.bound / 4 if sigmoid else given.bound
        crossing = np.log(1e-6) / np.log(most) if most < 1 else np.nan
        work.require(0.05 < crossing % 1 < 0.95, "the depth must be clear of rounding")
        work.count("depth", np.floor(crossing + 1e-9) + (0 if work.slips(ROUNDED_DOWN) else 1))
        work.show(most=most, crossing=crossing)
    if given.ask_skip:
        work.step("skip", 1 + gradient if work.slips(ONE_SKIP) else (1 + factors).prod())


exercise = Exercise("Vanishing gradients", draw, solve)
