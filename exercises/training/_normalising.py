"""What batch and layer normalisation share: they differ only in the axis."""

from typing import Annotated

import numpy as np

from grader import Draw, Givens, Limits, Matrix, Mistake, Vector, Work, check_rectangular

from ..network.solver import Array

OTHER_AXIS = Mistake(
    "other-axis", "You averaged along the wrong axis, mixing up batch and layer normalisation."
)
N_MINUS_1 = Mistake("n-minus-1", "You divided by one less than the count. Divide by the count.")
NO_ROOT = Mistake("no-root", "You divided by the variance. Take the square root first.")
NO_EPSILON = Mistake("no-epsilon", "You left out ε. Add it to the variance.")
EPSILON_OUTSIDE = Mistake("epsilon-outside", "You added ε after the root. Here it goes under it.")
SHIFT_FIRST = Mistake("shift-first", "You added β before multiplying by γ. Scale first.")
MISTAKES = dict([OTHER_AXIS, N_MINUS_1, NO_ROOT, NO_EPSILON, EPSILON_OUTSIDE, SHIFT_FIRST])


class Batch(Givens):
    """`x` has a row for each example, and a column for each feature."""

    x: Matrix
    gamma: Vector
    beta: Vector
    epsilon: Annotated[float, Limits(ge=0)] = 0.1

    def __post_init__(self) -> None:
        check_rectangular("x", self.x)
        if not len(self.x[0]) == len(self.gamma) == len(self.beta):
            raise ValueError("gamma and beta need an entry for each column of x.")


def draw_batch(rng: Draw, examples: int, features: int) -> tuple[Matrix, Vector, Vector]:
    x = rng.given("x", rng.matrix(examples, features, -4, 9))
    gamma = [rng.pick((0.5, 1.5, 2, 2.5, 3)) for _ in x[0]]
    return x, gamma, rng.vector(len(gamma), -3, 3, 0.5, zero=False)


def deviation(variance: Array, epsilon: float, work: Work) -> Array:
    if work.slips(NO_ROOT):
        return variance + epsilon
    # A library's tiny ε moves an answer too little for a slip in it to be named.
    shows = epsilon >= 0.01
    if shows and work.slips(EPSILON_OUTSIDE):
        return np.asarray(np.sqrt(variance) + epsilon)
    return work.rounded(np.sqrt(variance + (0 if shows and work.slips(NO_EPSILON) else epsilon)))


def scaled(normalised: Array, given: Batch, work: Work) -> Array:
    if work.slips(SHIFT_FIRST):
        return (normalised + given.beta) * given.gamma
    return normalised * given.gamma + given.beta


def normalise(given: Batch, axis: int, work: Work) -> tuple[Array, Array, Array, Array]:
    """Asks for the forward pass. Returns the means, variances, deviations and normalised values."""
    x = np.array(given.x)
    if len(x) == len(x.T) and work.slips(OTHER_AXIS):
        axis = 1 - axis
    mean = work.step("mean", x.mean(axis))
    centred = x - np.expand_dims(mean, axis)
    count = x.shape[axis] - 1 if work.slips(N_MINUS_1) else x.shape[axis]
    variance = work.step("variance", (centred**2).sum(axis) / count)
    work.require(variance.min() > 1.5 and abs(mean).min() > 0.4, "mean and spread must matter")
    spread = deviation(variance, given.epsilon, work)
    normalised = work.step("normalised", centred / np.expand_dims(spread, axis))
    work.step("output", scaled(normalised, given, work))
    work.show(groups=x if axis else x.T, centred=centred if axis else centred.T, spread=spread)
    return mean, variance, spread, normalised
