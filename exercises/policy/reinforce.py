import numpy as np

from grader import Count, Draw, Exercise, Givens, Mistake, Rate, Vector, Work

NO_BASELINE = Mistake("no-baseline", "You used the return alone. Subtract the baseline first.")
DESCENT = Mistake("descent", "You stepped against the gradient. REINFORCE climbs it.")
TAKEN_ONLY = Mistake("taken-only", "The other actions' entries are not 0: they share the softmax.")
NO_LOG = Mistake("no-log", "This is the gradient of π. The question asks for that of ln π.")


class Sample(Givens):
    preferences: Vector
    # Numbered from 1.
    action: Count
    total: float
    baseline: float
    alpha: Rate

    def __post_init__(self) -> None:
        if self.action > len(self.preferences):
            raise ValueError("The action must be the number of one of the preferences.")


def draw(rng: Draw) -> Sample:
    preferences = rng.given("preferences", rng.vector(rng.by_difficulty(2, 3, 4), -1.5, 1.5, 0.1))
    total, baseline = rng.number(2, 15), rng.number(2, 15)
    rng.require(abs(total - baseline) > 2, "a return that differs from the baseline")
    return Sample(
        preferences, rng.integer(1, len(preferences)), total, baseline, rng.pick([0.2, 0.4])
    )


def solve(given: Sample, work: Work) -> None:
    theta = np.array(given.preferences)
    powers, taken = work.rounded(np.exp(theta)), np.eye(len(theta))[given.action - 1]
    work.require(np.ptp(theta) > 0.3, "unequal probabilities")
    policy = work.step("policy", powers / powers.sum())
    gradient = (taken - policy) * (taken if work.slips(TAKEN_ONLY) else 1)
    gradient = work.step("gradient", gradient * (policy @ taken if work.slips(NO_LOG) else 1))
    advantage = given.total - (0 if work.slips(NO_BASELINE) else given.baseline)
    change = given.alpha * advantage * gradient
    work.step("preferences", theta - change if work.slips(DESCENT) else theta + change)
    work.show(powers=powers, taken=taken)


exercise = Exercise("REINFORCE with a baseline", draw, solve)
