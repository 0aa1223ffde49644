from statistics import fmean

from grader import Draw, Exercise, Givens, Mistake, Share, Vector, Work

from .mistakes import NO_DISCOUNT

SHIFTED = Mistake("first-discounted", "You discounted the first reward too. It counts in full.")
EVERY = Mistake("every-visit", "You averaged over every visit. First-visit takes only the first.")
SUMMED = Mistake("not-averaged", "You added the returns. The estimate is their average.")


class Episode(Givens):
    """`rewards[t]` follows `states[t]`. The question is about the first state."""

    states: list[str]
    rewards: Vector
    gamma: Share
    # The state's first-visit return in an earlier episode, which visited it once.
    earlier: float

    def __post_init__(self) -> None:
        if len(self.states) != len(self.rewards) or not all(map(str.isalnum, self.states)):
            raise ValueError("Give a state for each reward, named with letters and digits.")


def draw(rng: Draw) -> Episode:
    a, b, c = rng.shuffled("ABC")
    states = rng.given("states", rng.by_difficulty([a, b, a], [a, b, a, c], [a, b, a, c, a]))
    rewards = rng.vector(len(states), rng.by_difficulty(1, -4, -4), 12, zero=False)
    return Episode(states, rewards, rng.pick([0.5, 0.6, 0.8, 0.9]), rng.number(2, 20))


def solve(given: Episode, work: Work) -> None:
    gamma, later, returns = (
        (1 if work.slips(NO_DISCOUNT) else given.gamma),
        0.0,
        [0.0] * len(given.rewards),
    )
    for t in reversed(range(len(returns))):
        returns[t] = (gamma if work.slips(SHIFTED) else 1) * given.rewards[t] + gamma * later
        later = work.entry("returns", t, returns[t])
    returns = work.step("returns", returns, weight=2)
    visits = [g for g, state in zip(returns, given.states, strict=True) if state == given.states[0]]
    average = sum if work.slips(SUMMED) else fmean
    work.step("first", average([given.earlier, *(visits if work.slips(EVERY) else visits[:1])]))
    work.step("every", average([given.earlier, *visits]))
    work.show(visits=visits)


exercise = Exercise("Monte Carlo returns", draw, solve, decimals=3)
