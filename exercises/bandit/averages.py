from grader import Count, Draw, Exercise, Givens, Mistake, Rate, Vector, Work

OLD_COUNT = Mistake("old-count", "You divided by the old count. The new pull counts too.")
HALVED = Mistake("halved", "You averaged the estimate with the reward. It stands for many pulls.")
SWAPPED = Mistake("rate-swapped", "You swapped the weights. α goes with the new reward.")
ADDED = Mistake("old-not-subtracted", "You added α times the reward. Subtract the estimate first.")


class Pulls(Givens):
    estimate: float
    count: Count
    rewards: Vector
    alpha: Rate


def draw(rng: Draw) -> Pulls:
    rewards = rng.vector(rng.by_difficulty(2, 3, 4), rng.by_difficulty(1, 1, -9), 20, zero=False)
    return Pulls(rng.number(2, 12, 0.5), rng.integer(3, 9), rewards, rng.pick([0.2, 0.3, 0.4]))


def solve(given: Pulls, work: Work) -> None:
    mean = recent = given.estimate
    means, recents = [], []
    for index, reward in enumerate(given.rewards):
        pulls = given.count + index + (0 if work.slips(OLD_COUNT) else 1)
        means.append(mean + (reward - mean) / (2 if work.slips(HALVED) else pulls))
        mean = work.entry("averages", index, means[-1])
    work.step("averages", means)
    alpha = 1 - given.alpha if work.slips(SWAPPED) else given.alpha
    for index, reward in enumerate(given.rewards):
        recents.append(recent + alpha * (reward - (0 if work.slips(ADDED) else recent)))
        recent = work.entry("recent", index, recents[-1])
    work.step("recent", recents)


exercise = Exercise("Estimating an arm's value", draw, solve, decimals=3)
