import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Rate, Share, Vector, Work

from .mistakes import NO_DISCOUNT

REPLACING = Mistake("replacing", "You reset the trace to 1. An accumulating trace adds 1.")
NO_GAMMA = Mistake("trace-without-gamma", "Your traces decay by λ alone. They decay by γλ.")
LAST_ONLY = Mistake("last-state-only", "You updated one state. Every state moves, by its trace.")
STATES = "ABC"


class Walk(Givens):
    """`path` is such as "ABAC". The last move pays `reward`, and `values` precede it."""

    path: str
    values: Vector
    reward: float
    gamma: Share
    lam: Share
    alpha: Rate

    def __post_init__(self) -> None:
        if len(self.path) < 2 or set(self.path) - set(STATES) or len(self.values) != len(STATES):
            raise ValueError("Give a path of two or more of A, B and C, and a value for each.")


def draw(rng: Draw) -> Walk:
    a, b, c = rng.shuffled(STATES)
    path = rng.by_difficulty(a + b + c + a, a + b + c + a + b, a + b + a + c + b + c)
    gamma, lam = rng.pick([0.5, 0.8, 0.9]), rng.pick([0.4, 0.5, 0.6, 0.8])
    values = [float(value) for value in rng.sample(range(2, 16), 3)]
    return Walk(path, values, rng.number(2, 12), gamma, lam, rng.pick([0.2, 0.4, 0.5]))


def solve(given: Walk, work: Work) -> None:
    *visited, reached = map(STATES.index, given.path)
    values, traces, last = np.array(given.values), np.zeros(len(STATES)), visited[-1]
    for state in visited:
        traces *= given.lam * (1 if work.slips(NO_GAMMA) else given.gamma)
        traces[state] = 1 if work.slips(REPLACING) else traces[state] + 1
    traces = work.step("traces", traces, names=list(STATES))
    error = (
        given.reward
        + (1 if work.slips(NO_DISCOUNT) else given.gamma) * values[reached]
        - values[last]
    )
    work.require(abs(error) > 2, "an error that shows")
    error = work.step("error", error)
    traces = np.eye(len(STATES))[last] if work.slips(LAST_ONLY) else traces
    work.step("values", values + given.alpha * error * traces, names=list(STATES))
    work.show(old=values[last], new=values[reached])


exercise = Exercise("TD(λ) with eligibility traces", draw, solve, decimals=3)
