import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Rate, Share, Vector, Work

from .mistakes import NO_DISCOUNT, UPDATE_MISTAKES, updated
from .solver import epsilon_greedy

MAXIMUM = Mistake("maximum", "You took the maximum, as Q-learning does. Take the expectation.")
AVERAGE = Mistake("plain-average", "You weighted the actions equally. Use their probabilities.")
OTHERS = Mistake("explores-others", "Exploring may pick any action, the best one included.")


class Move(Givens):
    old: float
    reward: float
    next_values: Vector
    epsilon: Share
    gamma: Share
    alpha: Rate


def draw(rng: Draw) -> Move:
    values = [float(value) for value in rng.sample(range(-5, 25), rng.by_difficulty(2, 4, 5))]
    shares = rng.pick([0.2, 0.4]), rng.pick([0.5, 0.8, 0.9]), rng.pick([0.1, 0.2, 0.4])
    return Move(rng.number(2, 15), rng.number(-5, 9, zero=False), values, *shares)


def solve(given: Move, work: Work) -> None:
    values = np.array(given.next_values)
    epsilon = 0.0 if work.slips(MAXIMUM) else 1.0 if work.slips(AVERAGE) else given.epsilon
    if work.slips(OTHERS):
        epsilon *= len(values) / (len(values) - 1)
    chances = list(epsilon_greedy({str(a): q for a, q in enumerate(values)}, epsilon).values())
    expected = work.step("expected", work.rounded(values * chances).sum())
    target = work.step(
        "target", given.reward + (1 if work.slips(NO_DISCOUNT) else given.gamma) * expected
    )
    work.step("value", updated(given.old, target, given.alpha, work))
    work.show(chances=chances)


exercise = Exercise("Expected SARSA", draw, solve, UPDATE_MISTAKES, decimals=3)
