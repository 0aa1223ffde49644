import numpy as np

from grader import Count, Draw, Exercise, Givens, Mistake, Positive, Vector, Work

from ..bandit.bounds import MISTAKES, NAMES, bonuses, check_arms, pick_largest

TOTALS = Mistake("total-for-mean", "You used the total return. Divide it by the number of visits.")
OLD_COUNT = Mistake("old-count", "You divided by the old number of visits. This visit counts too.")


class Root(Givens):
    totals: Vector
    visits: list[Count]
    c: Positive
    rollout: float

    def __post_init__(self) -> None:
        check_arms(self.totals, self.visits)


def draw(rng: Draw) -> Root:
    visits = rng.given("visits", rng.sample(range(2, 13), rng.by_difficulty(2, 3, 4)))
    totals = [round(count * rng.number(3, 6, 0.1)) + 0.0 for count in visits]
    return Root(totals, visits, rng.pick([1.5, 2, 3]), rng.number(7, 15))


def solve(given: Root, work: Work) -> None:
    names, totals = list(NAMES[: len(given.totals)]), np.array(given.totals)
    means = work.note("means", totals if work.slips(TOTALS) else totals / given.visits)
    bonus = work.note("bonuses", bonuses(given.visits, sum(given.visits), given.c, work))
    child = pick_largest("child", work.step("scores", means + bonus, names=names, weight=2), work)
    visits = given.visits[child] + (0 if work.slips(OLD_COUNT) else 1)
    work.step("mean", (totals[child] + given.rollout) / visits)
    work.show(names=names, child=child)


exercise = Exercise("A step of Monte Carlo tree search", draw, solve, MISTAKES, decimals=3)
