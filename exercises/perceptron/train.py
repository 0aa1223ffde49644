from typing import Annotated, Literal, NamedTuple

from grader import Draw, Exercise, Givens, Limits, Matrix, Vector, Work

from .checks import check_inputs, input_count, pinned_length
from .judging import weight_names
from .pictures import input_columns as input_columns
from .solver import correction, moved, weighted_sum

_MAX_PRODUCTS = 300_000
# The most rows that a student fills in, and that a solution prints.
_MOST_ASKED = 8
_MOST_SHOWN = 24


class Training(Givens):
    weights: Vector
    inputs: Matrix
    # The negative class may be written 0 or -1; the sheet follows the course's convention.
    labels: list[Literal[-1, 0, 1]]
    rate: Annotated[float, Limits(ge=1e-6)]
    epochs: Annotated[int, Limits(ge=1)]

    def __post_init__(self) -> None:
        check_inputs(self.weights, self.inputs, 1000)
        if len(self.labels) != len(self.inputs):
            raise ValueError(f"Give one label for each of the {len(self.inputs)} inputs.")
        if {0, -1} <= set(self.labels):
            raise ValueError("Labels must be 0 and 1, or -1 and 1, not all three.")
        if self.epochs * len(self.inputs) * len(self.weights) > _MAX_PRODUCTS:
            raise ValueError(f"Epochs × inputs × weights may be at most {_MAX_PRODUCTS:,}.")


class Visit(NamedTuple):
    example: int
    before: list[float]
    z: float
    change: int
    after: list[float]


def draw(rng: Draw) -> Training:
    count = input_count(rng, rng.by_difficulty(2, 2, 3))
    size = pinned_length(rng, "inputs", pinned_length(rng, "labels", rng.by_difficulty(3, 4, 3)))
    inputs = rng.matrix(size, count, -3, 3)
    rng.require(size > 5 or len(set(map(tuple, inputs))) == size, "different examples")
    negative: Literal[-1, 0] = 0 if rng.conventions["labels"] == "01" else -1
    classes: list[Literal[-1, 0, 1]] = [1, negative]
    labels = rng.shuffled(classes + [rng.pick(classes) for _ in range(size - 2)])[:size]
    # Starting from zeros makes the rule at z = 0 part of the question.
    weights = [0.0] * (count + 1) if rng.difficulty == "hard" else rng.vector(count + 1, -2, 2)
    rate = rng.pick(rng.by_difficulty((1.0,), (0.5, 1.0, 2.0), (0.1, 0.2, 0.5)))
    return Training(weights, inputs, labels, rate, rng.by_difficulty(1, 1, 2))


def solve(given: Training, work: Work) -> None:
    labels, at_zero = work.convention("labels"), work.convention("step_at_zero")
    rate = 1 if work.slips("rate-dropped") else -given.rate if work.slips("sign") else given.rate
    always, fixed_bias = work.slips("updates-when-right"), work.slips("bias-not-updated")
    size, width = len(given.inputs), len(given.weights)
    total = size * given.epochs
    asked = min(size, total - 1) if size <= _MOST_ASKED else 0
    weights, last_change = given.weights, -1
    visits: list[Visit] = []
    for time in range(total):
        row, label = given.inputs[time % size], given.labels[time % size]
        z = weighted_sum(weights, row)
        change = (1 if label == 1 else -1) if always else correction(z, label, labels, at_zero)
        after = moved(weights, row, rate * change) if change else weights
        if fixed_bias:
            after = [weights[0], *after[1:]]
        if time < _MOST_SHOWN:
            visits.append(Visit(time % size, weights, z, change, after))
        weights, last_change = after, time if change else last_change
        if time + 1 < asked:
            weights = [work.entry("trace", time * width + d, w) for d, w in enumerate(after)]
        elif time + 1 == asked:
            trace = [visit.after for visit in visits]
            names = [f"example {index + 1}" for index in range(asked)]
            columns = weight_names(width - 1)
            weights = work.step("trace", trace, names=names, columns=columns, weight=2)[-1]
        elif time - last_change >= size and time >= _MOST_SHOWN:
            break  # a clean pass: nothing can change any more
    if total <= _MOST_ASKED:
        changes = [visit.change for visit in visits]
        work.require(any(changes[asked:]) and any(changes[:asked]), "an update in each part")
        work.require(not all(changes), "an example that is already right")
        work.require(any(weights) and weights != given.weights, "final weights that are new")
        work.require(not any(given.weights) or all(visit.z for visit in visits), "no z of 0")
    work.show(visits=visits, asked=asked, total=total)
    work.step("final", weights, names=weight_names(width - 1))


exercise = Exercise(
    "The perceptron learning rule",
    draw,
    solve,
    mistakes={
        "updates-when-right": "You updated on every example. One that is already classified "
        "correctly leaves the weights as they are.",
        "bias-not-updated": "You kept the bias fixed. It learns like any weight, with input 1.",
        "sign": "Your updates go the wrong way. Add the input when the unit should have fired, "
        "and subtract it when it should not have.",
        "rate-dropped": "You left out the learning rate. It multiplies every update.",
    },
    conventions=["step_at_zero", "labels"],
)
