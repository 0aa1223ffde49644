from typing import Any, Literal

from grader import Draw, Exercise, Givens, Matrix, Vector, Work

from .checks import check_points, draw_points, pinned_length, pinned_rows
from .judging import (
    BOUNDARY_MISTAKES,
    UNIT_MISTAKES,
    Misreading,
    example_unit,
    failures,
    listed,
    weight_names,
)
from .pictures import check_table as check_table
from .pictures import classes_figure as classes_figure
from .pictures import coordinates as coordinates
from .solver import Row, fires, separate, weighted_sum

# Lets a third be typed as a calculator shows it.
_ON_LINE = 1e-7


class Picture(Givens):
    """With two points as `line`, the boundary must be that line; otherwise any that separates."""

    points: Matrix
    labels: list[Literal[0, 1]]
    line: list[Vector] = []

    def __post_init__(self) -> None:
        if any(len(point) != 2 for point in self.points + self.line):
            raise ValueError("Each point needs two coordinates.")
        check_points(self.points + self.line, 40)
        if len(self.labels) != len(self.points):
            raise ValueError(f"Give one label for each of the {len(self.points)} points.")
        if self.line and (len(self.line) != 2 or self.line[0] == self.line[1]):
            raise ValueError("line must be two different points.")


def through(line: Matrix) -> list[float]:
    """Weights whose boundary is `line`."""
    (x0, y0), (x1, y1) = line
    return [round(w, 6) + 0.0 for w in (x1 * y0 - x0 * y1, y1 - y0, x0 - x1)]


def draw(rng: Draw) -> Picture:
    line = draw_points(rng, 2, 4)
    if rng.difficulty == "easy":
        line = [[rng.integer(-5, 5, zero=False), 0], [0, rng.integer(-5, 5, zero=False)]]
    weights = through(line)
    rng.require(all(weights) and abs(weights[1]) != abs(weights[2]), "a slanted line")
    free = rng.difficulty == "hard" and "line" not in rng.pinned
    points = draw_points(rng, pinned_length(rng, "labels", 7 if free else 2), 4)
    points = pinned_rows(rng, "points") or points
    rng.require(all(weighted_sum(weights, point) for point in points), "no point on the line")
    labels: list[Literal[0, 1]] = [1 if fires(weights, point) else 0 for point in points]
    rng.require(abs(2 * sum(labels) - len(labels)) <= 1, "points on both sides")
    if free:
        for guess in ((0, 1, 0), (0, 0, 1), (1, 1, 1)):
            agree = {fires(guess, p) == y for p, y in zip(points, labels, strict=True)}
            rng.require(len(agree) == 2, "no boundary that takes no thought")
    return Picture(points, labels, [] if free else line)


def _weights(given: Picture) -> Row:
    if not given.line:
        weights = separate(given.points, given.labels).weights
        if weights is None or len(set(given.labels)) == 1:
            raise ValueError("Give points of both labels that a straight line can separate.")
        return weights
    for sign in (1, -1):
        signed = [sign * w + 0.0 for w in through(given.line)]
        if not any(failures(signed, given.points, given.labels, at_zero) for at_zero in (0, 1)):
            return signed
    raise ValueError("The line must have the 1s on one side, the 0s on the other and none on it.")


def solve(given: Picture, work: Work) -> None:
    at_zero, reading = work.convention("step_at_zero"), Misreading.of(work)
    swapped = work.slips("weights-swapped")

    def judge(answer: Any) -> str | None:
        bias, first, second = reading.meant(answer.tolist())
        meant = [bias, second, first] if swapped else [bias, first, second]
        for point in given.line:
            z = weighted_sum(meant, point)
            if abs(z) > _ON_LINE * (abs(first) + abs(second)):
                return f"Your boundary misses {listed(point)}: there z = {z:.6g}, not 0."
        if given.line and not (first or second):
            return "With both weights 0, your unit has no boundary."
        return next(iter(failures(meant, given.points, given.labels, at_zero)), None)

    weights = _weights(given)
    bias, *rest = weights if given.line else example_unit(work, weights, given.points)
    example = reading.written([bias, *(rest[::-1] if swapped else rest)])
    work.design("weights", example, judge, names=weight_names(2))


exercise = Exercise(
    "Weights from a decision boundary",
    draw,
    solve,
    mistakes={
        **BOUNDARY_MISTAKES,
        **UNIT_MISTAKES,
        "weights-swapped": "Your two weights are swapped. The first multiplies x1, which runs "
        "across, and the second x2, which runs up.",
    },
    conventions=["step_at_zero"],
)
