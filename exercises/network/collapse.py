from functools import reduce
from itertools import accumulate

import numpy as np

from grader import Draw, Exercise, Givens, Work

from . import wording
from .layered import Weights, draw_weights
from .solver import check_layers, compose

__all__ = ["exercise", "wording"]


class LinearNet(Givens):
    weights: Weights

    def __post_init__(self) -> None:
        if len(self.weights) < 2 or len(self.weights[0][0]) < 2:
            raise ValueError("Give at least two weight matrices, whose rows are bias and weights.")
        check_layers(self.weights, len(self.weights[0][0]) - 1)


def draw(rng: Draw) -> LinearNet:
    sizes = rng.by_difficulty([2, 2, 1], [2, 2, 2], [2, 2, 2, 2])
    return LinearNet(draw_weights(rng, sizes, rng.by_difficulty(4, 4, 3), 1))


def solve(given: LinearNet, work: Work) -> None:
    layers = [np.array(rows) for rows in given.weights]
    stages = list(accumulate(layers, lambda first, second: work.rounded(compose(first, second))))
    product, bias = stages[-1][:, 1:], stages[-1][:, 0]
    work.require(stages[-1].all(), "an entry is 0")
    work.show(layers=layers, stages=stages)

    if len({layer.shape for layer in layers}) == 1:
        if work.slips("wrong-order"):
            product = reduce(np.matmul, [layer[:, 1:] for layer in layers])
        if work.slips("entrywise"):
            product = reduce(np.multiply, [layer[:, 1:] for layer in layers])
        if work.slips("biases-added"):
            bias = sum(layers, np.zeros_like(layers[0]))[:, 0]
    if work.slips("biases-lost"):
        bias = layers[-1][:, 0]
    if work.slips("last-bias-lost"):
        bias = bias - layers[-1][:, 0]
    work.step("matrix", product)
    work.step("bias", bias)


exercise = Exercise(
    "Collapsing linear layers",
    draw,
    solve,
    mistakes={
        "wrong-order": "You multiplied in the wrong order. The layer that acts first stands "
        "on the right, next to x.",
        "entrywise": "You multiplied entry by entry. Layers combine by the matrix product.",
        "biases-added": "You added the biases as they are. An earlier bias passes through the "
        "later weights first.",
        "biases-lost": "You kept only the last bias. The earlier ones reach the output too.",
        "last-bias-lost": "You carried the earlier biases through but left out the last one.",
    },
)
