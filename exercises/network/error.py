from typing import Annotated

import numpy as np

from grader import Draw, Exercise, Givens, Limits, Matrix, Work, check_rectangular

from . import wording
from .solver import loss_factor

__all__ = ["exercise", "wording"]


class Predictions(Givens):
    outputs: Matrix
    classes: list[Annotated[int, Limits(ge=1)]]

    def __post_init__(self) -> None:
        check_rectangular("outputs", self.outputs)
        if len(self.classes) != len(self.outputs):
            raise ValueError(f"Give {len(self.outputs)} classes: one for each row of outputs.")
        if max(self.classes) > len(self.outputs[0]):
            raise ValueError(f"Classes run from 1 to {len(self.outputs[0])}, one for each output.")


def draw(rng: Draw) -> Predictions:
    examples, width = rng.by_difficulty((2, 2), (3, 3), (4, 4))
    # A linear output layer is not confined to (0, 1).
    low, high = rng.by_difficulty((0.1, 0.9), (0.1, 0.9), (-0.5, 1.5))
    classes = [rng.integer(1, width) for _ in range(examples)]
    rng.require(len(set(classes)) > 1, "the examples must differ in class")
    return Predictions(rng.matrix(examples, width, low, high, 0.1), classes)


def solve(given: Predictions, work: Work) -> None:
    loss, outputs = work.convention("loss"), np.array(given.outputs)
    examples, width = outputs.shape
    shift = max(given.classes) < width and work.slips("counted-from-0")
    indicators = np.arange(1, width + 1) == np.array(given.classes)[:, None] + shift
    labels = work.count("labels", indicators.astype(int), weight=0.1)

    misses = labels - outputs
    terms = abs(misses) if work.slips("not-squared") else misses**2
    if work.slips("true-class-only"):
        terms = terms * labels
    sums = terms.sum(axis=1)
    if work.slips("square-root"):
        sums = np.sqrt(sums)
    errors = work.step("errors", loss_factor(loss, width) * sums, weight=0.75)

    factor = {"sum": 0.5, "half": 1, "mean": 1 / examples}[loss]
    if loss == "sum" and work.slips("half-dropped"):
        factor = 1
    if loss != "mean" and work.slips("mean-for-sum"):
        factor /= examples
    work.step("total", factor * errors.sum(), weight=0.15)
    work.show(misses=misses)


exercise = Exercise(
    "Labels and squared error",
    draw,
    solve,
    mistakes={
        "counted-from-0": "You counted the classes from 0. Here class 1 is the first entry.",
        "not-squared": "You added the sizes of the differences. Square each one first.",
        "true-class-only": "You used only the true class's output. The others should be 0, "
        "so they add to the error too.",
        "square-root": "You took a square root. The error is the squared length of y − a.",
        "half-dropped": "You added the examples' errors but left out the ½ in front of the sum.",
        "mean-for-sum": "You divided by the number of examples. This E adds them up.",
    },
    conventions=["loss"],
)
