import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Rate, Share, Vector, Work

from .mistakes import NO_DISCOUNT

NO_FEATURE = Mistake("no-feature", "You left out the gradient of the estimate, which is x.")
ABOVE_ONE = Mistake("sign-ignored", "A factor below −1 diverges too, with alternating signs.")
NAMES = "ABCDEFGH"


class Transitions(Givens):
    """Transition i goes from a state with the feature `before[i]` to one with `after[i]`."""

    before: Vector
    after: Vector
    gamma: Share
    alpha: Rate

    def __post_init__(self) -> None:
        if not 2 <= len(self.before) == len(self.after) <= len(NAMES):
            raise ValueError(f"Give 2 to {len(NAMES)} features before, and as many after.")


def draw(rng: Draw) -> Transitions:
    size = len(rng.given("before", rng.given("after", [0] * rng.by_difficulty(3, 4, 5))))
    before, after = rng.vector(size, 2, 5), rng.vector(size, 1, 8)
    return Transitions(before, after, rng.pick([0.6, 0.8, 0.9]), rng.pick([0.1, 0.2, 0.3]))


def solve(given: Transitions, work: Work) -> None:
    x, names = np.array(given.before), list(NAMES[: len(given.before)])
    error = (1 if work.slips(NO_DISCOUNT) else given.gamma) * np.array(given.after) - x
    factors = 1 + given.alpha * error * (1 if work.slips(NO_FEATURE) else x)
    factors = work.step("factors", factors, names=names)
    grows = (factors if work.slips(ABOVE_ONE) else abs(factors)) > 1
    work.require(0 < grows.sum() < len(x) and min(abs(abs(factors) - 1)) > 0.05, "clear cases")
    work.choices("diverging", [name for name, on in zip(names, grows, strict=True) if on], names)
    work.show(names=names)


exercise = Exercise("Which updates diverge", draw, solve, decimals=3)
