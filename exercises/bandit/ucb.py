import numpy as np

from grader import Count, Draw, Exercise, Givens, Mistake, Positive, Vector, Work

from .bounds import MISTAKES, NAMES, bonuses, check_arms, pick_largest

OLD_COUNT = Mistake("old-count", "You divided by the old count. The new pull counts too.")


class Arms(Givens):
    means: Vector
    counts: list[Count]
    c: Positive
    reward: float

    def __post_init__(self) -> None:
        check_arms(self.means, self.counts)


def draw(rng: Draw) -> Arms:
    size = len(rng.given("means", rng.given("counts", [0] * rng.by_difficulty(2, 3, 4))))
    means, counts = rng.vector(size, 2, 6, 0.1), rng.sample(range(2, 20), size)
    return Arms(means, counts, rng.pick([1.5, 2, 3]), rng.number(7, 15))


def solve(given: Arms, work: Work) -> None:
    names = list(NAMES[: len(given.means)])
    bonus = work.step(
        "bonuses", bonuses(given.counts, sum(given.counts), given.c, work), names=names
    )
    arm = pick_largest("arm", work.note("bounds", np.array(given.means) + bonus), work)
    mean, count = given.means[arm], given.counts[arm]
    work.step(
        "mean", mean + (given.reward - mean) / (count if work.slips(OLD_COUNT) else count + 1)
    )
    work.show(names=names, arm=arm)


exercise = Exercise("Upper confidence bounds", draw, solve, MISTAKES, decimals=3)
