from typing import Annotated, Literal

from grader import Draw, Exercise, Givens, Limits, Vector, Work

from .checks import check_inputs, input_count, pinned_length
from .judging import weight_names
from .pictures import unit_figure as unit_figure
from .solver import activate, weighted_sum


class Example(Givens):
    weights: Vector
    x: Vector
    y: float
    activation: Literal["linear", "sigmoid"]
    rate: Annotated[float, Limits(gt=0)]
    # Also ask for the output with the new weights.
    recheck: bool = False

    def __post_init__(self) -> None:
        check_inputs(self.weights, [self.x], 1)


def draw(rng: Draw) -> Example:
    count = pinned_length(rng, "x", input_count(rng, rng.by_difficulty(2, 2, 3)))
    weights, x = rng.vector(count + 1, -1, 1, 0.1, zero=False), rng.vector(count, -2, 3, zero=False)
    hard = rng.difficulty == "hard"
    if rng.pinned.get("activation", rng.by_difficulty("linear", "", "")) == "linear":
        return Example(weights, x, rng.integer(-3, 3), "linear", rng.pick((0.05, 0.1)), hard)
    rng.require(rng.pinned or 0 < abs(weighted_sum(weights, x)) <= 1.5, "a sigmoid with a slope")
    return Example(weights, x, rng.integer(0, 1), "sigmoid", rng.pick((0.2, 0.5, 1)), hard)


def solve(given: Example, work: Work) -> None:
    names, sigmoid = weight_names(len(given.x)), given.activation == "sigmoid"
    z = weighted_sum(given.weights, given.x)
    if work.slips("bias-dropped"):
        z -= given.weights[0]
    a = work.step("output", activate(given.activation, z))
    work.require(abs(a - given.y) > 0.1, "an error to learn from")

    factor = 1 if work.convention("loss") == "half" else 2
    slope = work.rounded(a * (1 - a)) if sigmoid and not work.slips("slope-dropped") else 1
    error = given.y - a if work.slips("error-sign") else a - given.y
    delta = work.note("delta", factor * error * slope)
    gradient = work.step("gradient", [delta * x for x in (1, *given.x)], names=names, weight=2)

    rate = -given.rate if work.slips("ascent") else given.rate
    new = [w - rate * g for w, g in zip(given.weights, gradient, strict=True)]
    if work.slips("bias-not-updated"):
        new[0] = given.weights[0]
    new = work.step("new", new, names=names)
    work.show(z=z, factor=factor)
    if given.recheck:
        new_z = work.note("new_z", weighted_sum(new, given.x))
        work.step("new_output", activate(given.activation, new_z))


exercise = Exercise(
    "One gradient step for a unit",
    draw,
    solve,
    mistakes={
        "bias-dropped": "You left the bias out of z. It is a weight on a constant input of 1.",
        "slope-dropped": "You left out g′(z). The chain rule passes through the sigmoid too.",
        "error-sign": "Your gradient has the opposite sign. Differentiating y − a by a gives −1.",
        "ascent": "You added the gradient, which raises the error. Descent subtracts it.",
        "bias-not-updated": "You kept the bias fixed. It takes a step like any other weight.",
    },
    conventions=["loss"],
)
