from typing import Annotated

import numpy as np

from grader import Draw, Exercise, Givens, Limits, Work, check_rectangular

from .solver import exponentials, masked, normalised, scaled_scores, shifts

Row = Annotated[list[float], Limits(min_length=1, max_length=64)]
Tokens = Annotated[list[Row], Limits(min_length=1, max_length=32)]


class Attention(Givens):
    """A row is a token. Under `causal`, query i sees keys 1 to i."""

    queries: Tokens
    keys: Tokens
    values: Tokens | None = None
    causal: bool = False

    def __post_init__(self) -> None:
        check_rectangular("queries and keys", self.queries + self.keys)
        check_rectangular("values", self.values or [])
        if self.values and len(self.values) != len(self.keys):
            raise ValueError("There must be one row of values for each key.")
        if self.causal and len(self.queries) != len(self.keys):
            raise ValueError("A causal mask needs as many queries as keys.")


def draw(rng: Draw) -> Attention:
    count, size = rng.by_difficulty((1, 4), (2, 4), (3, 2))
    queries, keys = rng.matrix(count, size, -2, 2), rng.matrix(3, size, -1, 2)
    scores = scaled_scores(queries, keys)
    rng.require(abs(scores).max() < 2.6, "no weight may be tiny")
    rng.require(all(len(set(row)) == 3 for row in scores.tolist()), "a row's scores must differ")
    rng.require(len(set(map(tuple, queries))) == count, "the queries must differ")
    columns = [rng.sample([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0, 5.0], 3) for _ in range(2)]
    return Attention(queries, keys, np.transpose(columns).tolist(), rng.difficulty == "hard")


def solve(given: Attention, work: Work) -> None:
    scores, root = scaled_scores(given.queries, given.keys), len(given.keys[0]) ** 0.5
    if work.slips("not-scaled"):
        scores = scores * root
    if work.slips("scaled-by-d"):
        scores = scores / root
    if root % 1:
        scores = scores * root / work.rounded(root)
    seen = scores = work.step("scores", scores, weight=2)

    if given.causal and not work.slips("mask-ignored"):
        seen = np.tril(scores) if work.slips("masked-with-zero") else masked(scores)
    if len(scores) > 1 and work.slips("wrong-axis"):
        weights = normalised(exponentials(seen.T)).T
    else:
        powers = work.rounded(exponentials(seen))
        work.show(powers=powers, shifted=shifts(seen).any())
        weights = normalised(powers)
    weights = work.step("weights", weights)

    if given.values:
        mix = scores if work.slips("scores-for-weights") else weights
        work.step("output", mix @ np.array(given.values))


exercise = Exercise(
    "Scaled dot-product attention",
    draw,
    solve,
    mistakes={
        "not-scaled": "You left out the scaling. Divide each dot product by √d.",
        "scaled-by-d": "You divided by d. The scale is its square root.",
        "wrong-axis": "Your columns sum to 1. Each query's row of weights must sum to 1.",
        "mask-ignored": "You let queries see later keys. The mask gives those keys no weight.",
        "masked-with-zero": "You set hidden scores to 0, but exp(0) = 1. Set them to −∞.",
        "scores-for-weights": "You mixed the values with the scores. Use the softmax weights.",
    },
)
