import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Rate, Share, Vector, Work

from .mistakes import NO_DISCOUNT, UPDATE_MISTAKES, updated

OWN_MAX = Mistake("own-maximum", "You let the updated table value its own choice. The other does.")
OTHER_MAX = Mistake("other-maximum", "You let the other table choose. The updated one chooses.")


class Move(Givens):
    """`old` has Q₁(s, a) and Q₂(s, a). `first` and `second` are the tables' rows for s′."""

    old: tuple[float, float]
    first: Vector
    second: Vector
    reward: float
    gamma: Share
    alpha: Rate

    def __post_init__(self) -> None:
        rows = self.first, self.second
        if len(self.first) != len(self.second) or any(row.count(max(row)) > 1 for row in rows):
            raise ValueError("Give first and second one length, and each a single largest entry.")


def draw(rng: Draw) -> Move:
    size = len(rng.given("first", rng.given("second", [0] * rng.by_difficulty(2, 3, 4))))
    values = [float(value) for value in rng.sample(range(2, 30), 2 * size + 2)]
    first, second = values[:size], values[size:-2]
    rng.require(np.argmax(first) != np.argmax(second), "tables that disagree")
    shares = rng.pick([0.6, 0.8, 0.9]), rng.pick([0.1, 0.2, 0.4])
    return Move((values[-2], values[-1]), first, second, rng.number(-5, 9, zero=False), *shares)


def solve(given: Move, work: Work) -> None:
    gamma, rows, futures = (
        (1 if work.slips(NO_DISCOUNT) else given.gamma),
        (given.first, given.second),
        [],
    )
    for own, other in (rows, rows[::-1]):
        chooser, valuer = (
            other if work.slips(OTHER_MAX) else own,
            own if work.slips(OWN_MAX) else other,
        )
        futures.append(valuer[int(np.argmax(chooser))])
    for number, (old, future) in enumerate(zip(given.old, futures, strict=True), 1):
        target = work.step(f"target{number}", given.reward + gamma * future)
        work.step(f"value{number}", updated(old, target, given.alpha, work))
    work.show(futures=futures)


exercise = Exercise("Double Q-learning", draw, solve, UPDATE_MISTAKES, decimals=3)
