from typing import Literal

from grader import Draw, Exercise, Givens, Matrix, Vector, Work

from .checks import check_inputs, input_count
from .pictures import input_columns as input_columns
from .pictures import unit_figure as unit_figure
from .solver import activate, weighted_sum

Activation = Literal["linear", "step", "sigmoid", "relu", "tanh"]
_EASY: tuple[Activation, ...] = ("linear", "relu")
_MEDIUM: tuple[Activation, ...] = ("relu", "relu", "sigmoid", "sigmoid", "step")
_HARD: tuple[Activation, ...] = ("sigmoid", "tanh", "step")


class Unit(Givens):
    weights: Vector
    inputs: Matrix
    activation: Activation

    def __post_init__(self) -> None:
        check_inputs(self.weights, self.inputs, 200)


def draw(rng: Draw) -> Unit:
    activation = rng.pinned.get("activation", rng.pick(rng.by_difficulty(_EASY, _MEDIUM, _HARD)))
    count = input_count(rng, rng.by_difficulty(2, 3, 4))
    if activation in ("sigmoid", "tanh"):
        weights = rng.vector(count + 1, -1, 1, 0.1, zero=False)
    else:
        weights = rng.vector(count + 1, -3, 3, rng.by_difficulty(1, 0.5, 0.5), zero=False)
    inputs = rng.matrix(5 if activation == "step" else rng.by_difficulty(2, 3, 3), count, -2, 3)
    if not rng.pinned.keys() & {"weights", "inputs"}:
        on_boundary = activation == "step" and rng.difficulty == "hard"
        if on_boundary:
            weights[0] -= weighted_sum(weights, rng.pick(inputs))
        sums = [weighted_sum(weights, row) for row in inputs]
        rng.require(min(sums) < 0 < max(sums) and len(set(sums)) == len(sums), "varied sums")
        rng.require(0 < abs(weights[0]) <= 6 and (on_boundary or all(sums)), "a bias that counts")
        rng.require(activation not in ("sigmoid", "tanh") or max(map(abs, sums)) <= 3, "not flat")
    return Unit(weights, inputs, activation)


def solve(given: Unit, work: Work) -> None:
    bias, *rest = given.weights
    bias = 0 if work.slips("bias-dropped") else -bias if work.slips("bias-subtracted") else bias
    sums = [weighted_sum([bias, *rest], row) for row in given.inputs]
    work.show(sums=sums)
    activation = given.activation
    if activation != "linear" and work.slips("no-activation"):
        activation = "linear"
    if activation == "sigmoid" and work.slips("exponent-sign"):
        sums = [-z for z in sums]
    at_zero = work.convention("step_at_zero")
    work.step("output", [activate(activation, z, at_zero) for z in sums])


exercise = Exercise(
    "The output of a unit",
    draw,
    solve,
    mistakes={
        "bias-dropped": "You left out the bias. It is a weight on a constant input of 1.",
        "bias-subtracted": "You subtracted the bias, as if it were a threshold. Add it.",
        "no-activation": "These are the sums z. Put each one through the activation g.",
        "exponent-sign": "You used e to the power z. The sigmoid has e to the power −z.",
    },
    conventions=["step_at_zero"],
)
