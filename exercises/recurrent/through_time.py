from typing import Annotated

import numpy as np

from grader import Draw, Exercise, Givens, Limits, Mistake, Vector, Work

NO_TANH = Mistake("no-tanh", "You gave the weighted sum. Apply tanh to it.")
STALE = Mistake("stale-state", "You used the starting state again. Use the one just before.")
NO_SLOPE = Mistake("no-slope", "You left out the slope of tanh. Every step has one.")
SIGMOID = Mistake("sigmoid-slope", "You used the sigmoid's slope. This unit uses tanh.")
NO_WEIGHT = Mistake("no-recurrent-weight", "You left out w. Going back a step multiplies by it.")
NO_FUTURE = Mistake("own-error-only", "You used only this step's error. Later ones depend on it.")
LAST_ONLY = Mistake("last-step-only", "You used the last step alone. Add up all uses of a weight.")
SAME_STEP = Mistake(
    "same-step-state", "You paired δ with its own state. w multiplies the one before."
)


class Sequence(Givens):
    """`targets` are for the last steps, as many as there are targets."""

    x: Annotated[list[float], Limits(min_length=2, max_length=8)]
    targets: Vector
    w: float
    u: float
    b: float = 0
    h0: float = 0

    def __post_init__(self) -> None:
        if len(self.targets) > len(self.x):
            raise ValueError("There are more targets than inputs.")


def draw(rng: Draw) -> Sequence:
    x = rng.vector(rng.by_difficulty(2, 3, 3), -2, 2, 0.5, zero=False)
    targets = rng.vector(rng.by_difficulty(1, 1, 3), -0.9, 0.9, 0.1, zero=False)
    w = rng.pick((-1.2, -0.9, -0.8, -0.7, -0.6, 0.6, 0.7, 0.8, 0.9, 1.2))
    u, b, h0 = rng.vector(3, -0.8, 0.8, 0.1, zero=False)
    return Sequence(x, targets, w, u, b, h0)


def solve(given: Sequence, work: Work) -> None:
    h, sums, last = [given.h0], [], len(given.x)
    for t, x in enumerate(given.x, 1):
        sums.append(
            work.rounded(given.w * h[0 if work.slips(STALE) else -1] + given.u * x + given.b)
        )
        h.append(work.step(f"h{t}", sums[-1] if work.slips(NO_TANH) else np.tanh(sums[-1])))
    factor = 1 if work.convention("loss") == "half" else 2
    targets = dict(enumerate(given.targets, last + 1 - len(given.targets)))
    delta = np.zeros(last + 2)
    for t in range(last, 0, -1):
        own = factor * (h[t] - targets[t]) if t in targets else 0
        later = delta[t + 1] * (1 if work.slips(NO_WEIGHT) else given.w)
        slope = h[t] * (1 - h[t]) if work.slips(SIGMOID) else work.rounded(1 - h[t] ** 2)
        total = own if t in targets and work.slips(NO_FUTURE) else own + later
        delta[t] = work.step(f"delta{t}", total if work.slips(NO_SLOPE) else total * slope)
        work.require(0.2 < abs(h[t]) < 0.9 and abs(delta[t]) > 0.05, "every step must matter")
    uses = np.array([h[1:] if work.slips(SAME_STEP) else h[:-1], given.x, [1] * last])
    terms = work.rounded(uses * delta[1:-1])
    gradient = terms[:, -1] if work.slips(LAST_ONLY) else terms.sum(1)
    work.step("gradient", gradient, names=["w", "u", "b"], weight=2)
    work.show(h=h, sums=sums, delta=delta, target=targets)


exercise = Exercise("Backpropagation through time", draw, solve, conventions=["loss"])
