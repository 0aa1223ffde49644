from itertools import product
from typing import Annotated, Literal

import numpy as np

from grader import Count, Draw, Exercise, Givens, Limits, Mistake, Vector, Work

RISE = Mistake("rise-only", "You gave each piece's rise. Divide by its width.")
LINEAR = Mistake("linear-bends", "Linear units add up to a straight line, however many there are.")
POINTS = Mistake("unit-per-point", "You counted every inner point. Only a bend needs a unit.")
PIECES = Mistake("unit-per-piece", "You counted a unit for each straight piece. Count the bends.")
SIGNS = Mistake("signs-ignored", "The sign of a unit's output weight fixes which way it bends.")
ENDS = Mistake("ends-ignored", "With no skip, the units must also make the slope at the far left.")

Kind = Literal["linear", "relu", "skip", "convex", "concave"]
KINDS: dict[Kind, str] = {
    "linear": "linear units",
    "relu": "ReLU units",
    "skip": "ReLU units, and a skip",
    "convex": "ReLU units with every $v_j \\ge 0$, and a skip",
    "concave": "ReLU units with every $v_j \\le 0$, and a skip",
}


class Function(Givens):
    """The line through the points (x, y). A network is its kind, and its hidden units."""

    x: Annotated[list[float], Limits(min_length=3, max_length=10)]
    y: Vector
    networks: Annotated[list[tuple[Kind, Count]], Limits(min_length=2, max_length=9)]

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y) or min(np.diff(self.x)) <= 0:
            raise ValueError("x must increase, and y must have the same length.")
        if np.ptp(np.diff(self.y) / np.diff(self.x)) < 1e-9:
            raise ValueError("The points lie on one straight line. Give the function a bend.")


def draw(rng: Draw) -> Function:
    slopes = rng.vector(rng.by_difficulty(5, 6, 6), -6, 6)
    if rng.difficulty == "easy":
        slopes[0] = 0
    elif rng.chance(0.7):
        slopes.sort(reverse=rng.chance())
    for piece in rng.sample(range(1, len(slopes)), rng.integer(1, 2)):
        slopes[piece] = slopes[piece - 1]
    bends = int(np.count_nonzero(np.diff(slopes)))
    rng.require(bends > 1, "the function must bend twice")
    widths = rng.vector(len(slopes), 1, 3)
    x = np.cumsum([rng.integer(-6, -2), *widths])
    y = np.cumsum([rng.integer(-5, 5), *np.multiply(slopes, widths)])
    levels: list[list[Kind]] = [
        ["relu", "relu"],
        ["skip", "convex", "concave"],
        ["relu", "relu", "skip", "convex", "concave"],
    ]
    tight = [(kind, bends + rng.pick((-1, -1, 0, 0, 0, 1))) for kind in rng.by_difficulty(*levels)]
    rng.require(len(set(tight)) == len(tight), "the networks must differ")
    # One network fits any slopes, so that a slip in them never leaves the empty answer.
    wide: list[tuple[Kind, int]] = [("relu", rng.integer(6, 9)), ("linear", rng.integer(6, 9))]
    return Function(x.tolist(), y.tolist(), rng.shuffled(tight + wide))


def solve(given: Function, work: Work) -> None:
    slopes = work.step("slopes", np.diff(given.y) / (1 if work.slips(RISE) else np.diff(given.x)))
    bends = np.array([change for change in np.diff(slopes) if abs(change) > 1e-9])
    count = len(given.x) - 2 if work.slips(POINTS) else len(bends)
    count += 1 if work.slips(PIECES) else 0
    # A unit that faces left adds minus its bend to the slope at the far left.
    facings = product((0, 1), repeat=len(bends))
    fits = any(abs(slopes[0] + bends @ left) < 1e-9 for left in facings) or work.slips(ENDS)
    needs = {
        "linear": count if work.slips(LINEAR) else None,
        "relu": count if fits else count + 1,
        "skip": count,
        "convex": count if all(bends > 0) or work.slips(SIGNS) else None,
        "concave": count if all(bends < 0) or work.slips(SIGNS) else None,
    }
    names = [f"N{number + 1}" for number in range(len(given.networks))]
    listed = [(name, *network) for name, network in zip(names, given.networks, strict=True)]
    able = [name for name, kind, n in listed if (least := needs[kind]) is not None and n >= least]
    work.choices("able", able, names, weight=2)
    work.show(bends=bends, fits=fits, needs=needs, listed=listed, able=able)


exercise = Exercise("Which networks can represent this function?", draw, solve)
