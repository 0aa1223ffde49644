import numpy as np

from grader import Draw, Exercise, Mistake, Positive, Share, Vector, Work

from ._normalising import MISTAKES, Batch, deviation, draw_batch, normalise, scaled

SWAPPED = Mistake("shares-swapped", "You swapped the shares of the old value and the batch.")
BATCH_AT_TEST = Mistake(
    "batch-at-test", "You used the batch's statistics. At test time, use the running ones."
)


class Training(Batch):
    """`running_mean` is from before this batch, and `running_variance` from after it."""

    test: Vector | None = None
    running_mean: list[float] = []
    running_variance: list[Positive] = []
    keep: Share = 0.9

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.x) < 2:
            raise ValueError("Batch normalisation needs at least two examples.")
        lengths = {len(self.test or []), len(self.running_mean), len(self.running_variance)}
        if lengths not in ({0}, {len(self.gamma)}):
            raise ValueError("test, running_mean and running_variance each need every feature.")


def draw(rng: Draw) -> Training:
    x, gamma, beta = draw_batch(rng, *rng.by_difficulty((4, 1), (3, 3), (4, 2)))
    if rng.difficulty != "hard":
        return Training(x, gamma, beta)
    test, mean = rng.vector(len(gamma), -4, 9), rng.vector(len(gamma), -2, 5, 0.5)
    variance, keep = rng.vector(len(gamma), 2, 12, 0.5), rng.pick((0.6, 0.7, 0.8, 0.9))
    return Training(x, gamma, beta, 0.1, test, mean, variance, keep)


def solve(given: Training, work: Work) -> None:
    batch_mean, batch_variance, *_ = normalise(given, 0, work)
    if given.test:
        keep = 1 - given.keep if work.slips(SWAPPED) else given.keep
        mean = keep * np.array(given.running_mean) + (1 - keep) * batch_mean
        mean, variance = work.step("running_mean", mean), np.array(given.running_variance)
        if work.slips(BATCH_AT_TEST):
            mean, variance = batch_mean, batch_variance
        spread = deviation(variance, given.epsilon, work)
        normalised = work.rounded((given.test - mean) / spread)
        work.step("test_output", scaled(normalised, given, work))
        work.show(test_spread=spread, test_normalised=normalised)


exercise = Exercise("Batch normalisation", draw, solve, MISTAKES)
