import math
from typing import Annotated, Literal

from grader import Draw, Exercise, Givens, Limits, Vector, Work

from .checks import check_inputs, input_count, pinned_length
from .pictures import unit_figure as unit_figure
from .solver import weighted_sum

Activation = Literal["linear", "relu", "sigmoid", "step"]
_DRAWN: tuple[Activation, ...] = ("linear", "relu", "sigmoid", "step")


class Target(Givens):
    """`known` has the other inputs in order, and `unknown` counts from 1."""

    weights: Vector
    known: list[float]
    activation: Activation
    output: float
    unknown: Annotated[int, Limits(ge=1)] = 1

    def __post_init__(self) -> None:
        check_inputs(self.weights, [], 0)
        if len(self.known) != len(self.weights) - 2:
            raise ValueError(f"known must hold all inputs but one: {len(self.weights) - 2} here.")
        if self.unknown >= len(self.weights) or not self.weights[self.unknown]:
            raise ValueError("unknown must be the number of an input whose weight is not 0.")
        reached, allowed = {
            "linear": (True, ""),
            "relu": (self.output > 0, "above 0"),
            "sigmoid": (0 < self.output < 1, "strictly between 0 and 1"),
            "step": (self.output in (0, 1), "0 or 1"),
        }.get(str(self.activation), (True, ""))
        if not reached:
            raise ValueError(f"For a {self.activation} unit, output must be {allowed}.")


def draw(rng: Draw) -> Target:
    activation = rng.pinned.get("activation", rng.by_difficulty(rng.pick(_DRAWN[:2]), *_DRAWN[2:]))
    count = pinned_length(rng, "known", input_count(rng, rng.by_difficulty(2, 2, 3)) - 1) + 1
    weights, unknown = rng.vector(count + 1, -3, 3, 0.5, zero=False), rng.integer(1, count)
    weights[unknown] = rng.pick((-4, -2, -0.5, 0.5, 2, 4))
    output = rng.number(1, 9)
    if activation == "sigmoid":
        output = rng.pick((0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9))
    elif activation == "step":
        output = rng.number(0, 1)
    return Target(weights, rng.vector(count - 1, -3, 4, zero=False), activation, output, unknown)


def solve(given: Target, work: Work) -> None:
    bias, *others = given.weights
    weight, at_zero = others.pop(given.unknown - 1), work.convention("step_at_zero")
    bias = 0 if work.slips("bias-dropped") else -bias if work.slips("bias-sign") else bias
    rest = weighted_sum([bias, *others], given.known)
    z = 0.0 if given.activation == "step" else given.output
    if given.activation == "sigmoid" and not work.slips("not-inverted"):
        z = work.rounded(math.log(z / (1 - z)) * (-1 if work.slips("exponent-sign") else 1))
    edge = (z - rest) / weight + 0.0
    work.require(abs(edge) not in (0, 1) and edge not in given.weights, "no easy guess")
    work.show(rest=rest, z=z, edge=edge, others=others)
    if given.activation != "step":
        work.step("input", edge)
        return
    above = (weight > 0 or work.slips("inequality-kept")) == (given.output == 1)
    closed = given.output == at_zero
    work.show(above=above, closed=closed)
    if above:
        work.interval("input", edge, math.inf, "[)" if closed else "()")
    else:
        work.interval("input", -math.inf, edge, "(]" if closed else "()")


exercise = Exercise(
    "An input for a given output",
    draw,
    solve,
    mistakes={
        "bias-sign": "Check the bias. It is added in z, so subtract it to solve for x.",
        "bias-dropped": "You left out the bias. It is part of z.",
        "not-inverted": "You set z equal to the output. First undo the sigmoid to find z.",
        "exponent-sign": "Your z has the wrong sign. The sigmoid has e to the power −z.",
        "inequality-kept": "Dividing by a negative weight reverses the inequality.",
    },
    conventions=["step_at_zero"],
)
