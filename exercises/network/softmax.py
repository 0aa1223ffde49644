import math
from typing import Annotated

import numpy as np

from grader import Draw, Exercise, Givens, Limits, Work

from .solver import softmax

# Beyond this, the powers that the solution writes out overflow a calculator.
_MAX_EXPONENT = 200


class Scores(Givens):
    logits: Annotated[list[float], Limits(min_length=2)]
    label: Annotated[int, Limits(ge=1)]
    temperature: Annotated[float, Limits(gt=0)] = 1
    ask_gradient: bool = True

    def __post_init__(self) -> None:
        if self.label > len(self.logits):
            raise ValueError(f"The label must be a class from 1 to {len(self.logits)}.")
        if max(self.logits) - min(self.logits) > _MAX_EXPONENT * self.temperature:
            raise ValueError(f"Logits may differ by at most {_MAX_EXPONENT} temperatures.")


def draw(rng: Draw) -> Scores:
    size = rng.by_difficulty(3, 3, 4)
    temperature = rng.by_difficulty(1, 1, rng.pick((0.5, 2, 4)))
    logits = rng.vector(size, -min(temperature, 2), min(2 * temperature, 4), 0.1)
    rng.require(len(set(logits)) == size, "the logits must differ")
    return Scores(logits, rng.integer(1, size), temperature, rng.difficulty != "easy")


def solve(given: Scores, work: Work) -> None:
    temperature = 1 if work.slips("temperature-dropped") else given.temperature
    scaled = np.array(given.logits) / temperature
    shift = scaled.max() if abs(scaled.max()) > 5 else 0
    powers = np.exp(scaled - shift)
    written = work.rounded(powers)
    shares = softmax(scaled) if written is powers else written / written.sum()
    if work.slips("no-exponential"):
        shares = scaled / scaled.sum()
    if work.slips("sigmoid-for-softmax"):
        shares = 1 / (1 + np.exp(-scaled))
    p = work.step("probabilities", shares, weight=3)
    work.require(p.min() > 0.04, "a class is too unlikely")
    work.show(exponents=scaled - shift, shift=shift, powers=powers)

    base = 10 if work.slips("log-base-10") else 2 if work.slips("log-base-2") else math.e
    chance = p[given.label - 1]
    # A chance that rounds to 0 has no logarithm, so it is kept unrounded.
    loss = -math.log(chance or softmax(scaled)[given.label - 1], base)
    work.step("loss", -loss if work.slips("sign") else loss)
    if given.ask_gradient:
        y = np.arange(1, len(p) + 1) == given.label
        work.step("gradient", (y - p if work.slips("sign") else p - y) / temperature)


exercise = Exercise(
    "Softmax and cross-entropy",
    draw,
    solve,
    mistakes={
        "temperature-dropped": "You left out the temperature. Every logit is divided by it, "
        "so the chain rule brings it into the gradient too.",
        "no-exponential": "You divided the logits by their sum. Take exponentials first.",
        "sigmoid-for-softmax": "You applied a sigmoid to each logit. Softmax divides by a sum "
        "over all classes, so that the results add up to 1.",
        "log-base-10": "You used the logarithm to base 10. This loss uses the natural one, ln.",
        "log-base-2": "You used the logarithm to base 2. This loss uses the natural one, ln.",
        "sign": "Your sign is reversed. The loss is positive, and it falls as the true class's "
        "logit rises.",
    },
)
