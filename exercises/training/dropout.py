from typing import Annotated, Literal

import numpy as np

from grader import Draw, Exercise, Givens, Limits, Mistake, Vector, Work

UNSCALED = Mistake("unscaled", "You did not scale the kept units. Inverted dropout does.")
BY_DROP = Mistake("drop-for-keep", "You divided by the chance of dropping. Use that of keeping.")
SHRUNK = Mistake("shrunk", "You multiplied by the chance of keeping. Divide by it.")
TEST_SCALED = Mistake("scaled-at-test", "You scaled at test time. Inverted dropout does not.")
TEST_MASKED = Mistake("masked-at-test", "You dropped units at test time. All of them take part.")
UNMASKED = Mistake("mask-forgotten", "You sent a gradient to dropped units. Use the mask again.")
UNSQUARED = Mistake("scale-unsquared", "You scaled the variance once. A factor enters it squared.")


class Layer(Givens):
    h: Vector
    mask: list[Literal[0, 1]]
    drop: Annotated[float, Limits(gt=0, lt=1)]
    weights: Vector
    upstream: float | None = None
    ask_variance: bool = False

    def __post_init__(self) -> None:
        if not len(self.h) == len(self.mask) == len(self.weights):
            raise ValueError("h, mask and weights must have the same length.")


def draw(rng: Draw) -> Layer:
    h = rng.given("h", rng.vector(rng.by_difficulty(4, 5, 5), 0.3, 3, 0.3))
    mask: list[Literal[0, 1]] = [0 if i % 3 == 1 else 1 for i in range(len(h))]
    weights, drop = rng.vector(len(h), -3, 3, 0.5, zero=False), rng.pick((0.2, 0.25, 0.4, 0.6))
    upstream = None if rng.difficulty == "easy" else rng.number(-3, 3, 0.6, zero=False)
    return Layer(h, rng.shuffled(mask), drop, weights, upstream, rng.difficulty == "hard")


def solve(given: Layer, work: Work) -> None:
    h, mask, w = np.array(given.h), np.array(given.mask), np.array(given.weights)
    keep = 1 - given.drop
    scale = 1 / (given.drop if work.slips(BY_DROP) else keep)
    scale = work.rounded(1 if work.slips(UNSCALED) else keep if work.slips(SHRUNK) else scale)
    dropped = work.step("dropped", h * mask * scale)
    training = work.step("training", w @ dropped)
    test = w @ (h * mask if work.slips(TEST_MASKED) else h)
    test = work.step("test", test * keep if work.slips(TEST_SCALED) else test)
    work.require(min(abs(training), abs(test), abs(test - training)) > 0.2, "dropout must matter")
    if given.upstream is not None:
        work.step("gradient", given.upstream * w * scale * (1 if work.slips(UNMASKED) else mask))
    if given.ask_variance:
        factor = given.drop if work.slips(UNSQUARED) else given.drop / keep
        work.step("variance", factor * ((w * h) ** 2).sum())
    work.show(shares=w * h)


exercise = Exercise("Dropout", draw, solve, decimals=3)
