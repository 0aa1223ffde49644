import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Rate, Share, Vector, Work

from .mistakes import NO_DISCOUNT, UPDATE_MISTAKES, updated

ONE_GAMMA = Mistake("one-gamma", "You discounted the estimate once. It lies n steps ahead.")
NO_ESTIMATE = Mistake("no-bootstrap", "You left out the estimate of the state that is reached.")
SHORT_TAIL = Mistake("last-weight", "The full return takes all the weight left, with no 1 − λ.")
POWER = Mistake("lambda-power", "The n-step return has the power n − 1 of λ, not n.")


class Episode(Givens):
    """`values[t]` is the estimate of the state that `rewards[t]` follows."""

    values: Vector
    rewards: Vector
    gamma: Share
    lam: Share
    alpha: Rate

    def __post_init__(self) -> None:
        if len(self.values) != len(self.rewards):
            raise ValueError("Give a value for each reward.")


def draw(rng: Draw) -> Episode:
    size = len(rng.given("rewards", rng.given("values", [0] * rng.by_difficulty(2, 3, 4))))
    values, rewards = rng.vector(size, 2, 15), rng.vector(size, -4, 12, zero=False)
    gamma, lam = rng.pick([0.5, 0.8, 0.9]), rng.pick([0.2, 0.4, 0.6, 0.8])
    return Episode(values, rewards, gamma, lam, rng.pick([0.1, 0.2, 0.4]))


def solve(given: Episode, work: Work) -> None:
    powers = np.arange(len(given.rewards))
    gamma, reached = (
        (1 if work.slips(NO_DISCOUNT) else given.gamma),
        np.array([*given.values[1:], 0]),
    )
    rest = gamma ** (1 if work.slips(ONE_GAMMA) else powers + 1) * reached
    returns = np.cumsum(gamma**powers * given.rewards) + (0 if work.slips(NO_ESTIMATE) else rest)
    returns = work.step("returns", returns, weight=2)
    weights = given.lam ** (powers + 1 if work.slips(POWER) else powers)
    weights[: None if work.slips(SHORT_TAIL) else -1] *= 1 - given.lam
    target = work.step("target", work.rounded(weights * returns).sum())
    work.step("value", updated(given.values[0], target, given.alpha, work))
    work.show(weights=weights)


exercise = Exercise("n-step and λ-returns", draw, solve, UPDATE_MISTAKES, decimals=3)
