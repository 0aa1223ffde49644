import numpy as np

from grader import Draw, Exercise, Givens, Matrix, Mistake, Share, Vector, Work

from .mistakes import NO_DISCOUNT

ONLINE = Mistake("online-network", "You read the online network. Targets use the target network.")
PAST_END = Mistake("past-the-end", "Where the episode ends, the target is the reward alone.")
SUMMED = Mistake("not-averaged", "You added the squared errors. This loss is their mean.")


class Batch(Givens):
    """An entry or row for each transition. `online` and `frozen` are the outputs at s′."""

    predictions: Vector
    rewards: Vector
    ends: list[bool]
    online: Matrix
    frozen: Matrix
    gamma: Share

    def __post_init__(self) -> None:
        others = (self.predictions, self.ends, self.online, self.frozen)
        if any(len(column) != len(self.rewards) for column in others):
            raise ValueError("Give each transition a prediction, a reward, an end and two rows.")


def draw(rng: Draw) -> Batch:
    size, actions = rng.by_difficulty((2, 2), (3, 2), (4, 3))
    ends = rng.shuffled([True] + [False] * (size - 1))
    online, frozen = (rng.matrix(size, actions, 1, 12, 0.5) for _ in range(2))
    predictions, rewards = rng.vector(size, 1, 12, 0.5), rng.vector(size, -4, 9, zero=False)
    return Batch(predictions, rewards, ends, online, frozen, rng.pick([0.6, 0.8, 0.9]))


def solve(given: Batch, work: Work) -> None:
    best = np.array([max(row) for row in (given.online if work.slips(ONLINE) else given.frozen)])
    future = best if work.slips(PAST_END) else np.where(given.ends, 0, best)
    targets = work.step(
        "targets",
        given.rewards + (1 if work.slips(NO_DISCOUNT) else given.gamma) * future,
        weight=2,
    )
    squares = work.rounded((targets - given.predictions) ** 2)
    work.step("loss", squares.sum() if work.slips(SUMMED) else squares.mean())
    work.show(future=future, squares=squares, ended=["yes" if end else "no" for end in given.ends])


exercise = Exercise("A DQN target", draw, solve, decimals=3)
