import numpy as np

from grader import Draw, Exercise, Matrix, Mistake, Work

from ._normalising import MISTAKES, Batch, draw_batch, normalise

RAW_INPUT = Mistake("raw-input", "You multiplied by x. What γ scales is the normalised value.")
NO_GAMMA = Mistake("no-gamma", "You left out γ. The gradient passes through it first.")


class Examples(Batch):
    upstream: Matrix | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.gamma) < 2:
            raise ValueError("Layer normalisation needs at least two features.")
        if self.upstream and list(map(len, self.upstream)) != list(map(len, self.x)):
            raise ValueError("upstream must have the shape of x.")


def draw(rng: Draw) -> Examples:
    x, gamma, beta = draw_batch(rng, *rng.by_difficulty((1, 4), (3, 3), (2, 4)))
    upstream = rng.matrix(len(x), len(x[0]), -3, 3, zero=False)
    return Examples(x, gamma, beta, upstream=upstream if rng.difficulty == "hard" else None)


def solve(given: Examples, work: Work) -> None:
    *_, spread, normalised = normalise(given, 1, work)
    if given.upstream:
        upstream = np.array(given.upstream)
        values = given.x if work.slips(RAW_INPUT) else normalised
        work.step("grad_gamma", (upstream * values).sum(0))
        g = upstream[0] * (1 if work.slips(NO_GAMMA) else given.gamma)
        along = work.rounded((g * normalised[0]).mean())
        work.step("grad_input", (g - g.mean() - normalised[0] * along) / spread[0])
        work.show(g=g, along=along)


exercise = Exercise("Layer normalisation", draw, solve, MISTAKES)
