import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Share, Vector, Work

from .solver import best_actions

LATE = Mistake("first-discounted", "A reward on step n is discounted n − 1 times, not n times.")
NAMES = "ABCDEFGH"


class Routes(Givens):
    """Route i pays `rewards[i]` on its last step, which is number `steps[i]`."""

    rewards: Vector
    steps: list[int]
    gamma: Share
    lower: Share

    def __post_init__(self) -> None:
        if not 2 <= len(self.rewards) == len(self.steps) <= len(NAMES) or min(self.steps) < 1:
            raise ValueError(f"Give 2 to {len(NAMES)} rewards, and 1 or more steps for each.")


def draw(rng: Draw) -> Routes:
    steps = rng.given("steps", rng.sample(range(2, 7), rng.by_difficulty(3, 4, 5)))
    pace = rng.number(1.2, 2, 0.1)
    rewards = [round(rng.number(6, 12) * pace ** (count - 1)) + 0.0 for count in steps]
    return Routes(rewards, steps, rng.pick([0.8, 0.9]), rng.pick([0.4, 0.5, 0.6]))


def solve(given: Routes, work: Work) -> None:
    names, delays = list(NAMES[: len(given.steps)]), np.array(given.steps) - 1
    for step, gamma in (("patient", given.gamma), ("hasty", given.lower)):
        values = given.rewards * work.rounded(gamma ** (delays + 1 if work.slips(LATE) else delays))
        values = work.step(f"{step}_values", values, names=names)
        work.require(np.diff(np.sort(values))[-1] > 0.2, "a clear best route")
        work.choice(step, best_actions(dict(zip(names, values, strict=True))), names, weight=0.5)
    work.show(names=names)


exercise = Exercise("When the discount falls", draw, solve, decimals=3)
