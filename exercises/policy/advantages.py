import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Share, Vector, Work

from ..q.mistakes import NO_DISCOUNT

NO_LAST = Mistake("cut-as-terminal", "The episode goes on, so the last state's estimate counts.")
NO_GAMMA = Mistake("decay-without-gamma", "You let later errors decay by λ alone. It is by γλ.")
NO_LAMBDA = Mistake("decay-without-lambda", "You let later errors decay by γ alone. It is by γλ.")


class Rollout(Givens):
    """`values` has one more entry than `rewards`: the state at which the rollout is cut off."""

    values: Vector
    rewards: Vector
    gamma: Share
    lam: Share

    def __post_init__(self) -> None:
        if len(self.values) != len(self.rewards) + 1:
            raise ValueError("Give one more value than rewards.")


def draw(rng: Draw) -> Rollout:
    rewards = rng.given("rewards", rng.vector(rng.by_difficulty(2, 3, 4), -4, 9, zero=False))
    gamma, lam = rng.pick([0.6, 0.8, 0.9]), rng.pick([0.4, 0.5, 0.7])
    return Rollout(rng.vector(len(rewards) + 1, 2, 15), rewards, gamma, lam)


def solve(given: Rollout, work: Work) -> None:
    values = np.array([*given.values[:-1], 0 if work.slips(NO_LAST) else given.values[-1]])
    errors = work.step(
        "errors",
        given.rewards + (1 if work.slips(NO_DISCOUNT) else given.gamma) * values[1:] - values[:-1],
    )
    work.require(min(abs(errors)) > 1, "errors that show")
    decay = (1 if work.slips(NO_GAMMA) else given.gamma) * (
        1 if work.slips(NO_LAMBDA) else given.lam
    )
    advantages, later = np.zeros(len(errors)), 0.0
    for t in reversed(range(len(errors))):
        advantages[t] = errors[t] + decay * later
        later = work.entry("advantages", t, advantages[t])
    work.step("advantages", advantages)


exercise = Exercise("Generalised advantage estimation", draw, solve, decimals=3)
