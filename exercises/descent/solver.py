"""Descent on a quadratic f(x) = ½ xᵀHx + bᵀx, where H is `hessian` and b is `linear`."""

import math
from collections.abc import Sequence
from operator import mul

import numpy as np

Row = Sequence[float]


def gradient(hessian: Sequence[Row], linear: Row, point: Row) -> list[float]:
    return [sum(map(mul, row, point)) + b for row, b in zip(hessian, linear, strict=True)]


def curvatures(hessian: Sequence[Row]) -> tuple[float, float]:
    """The least and the greatest eigenvalue."""
    values = np.linalg.eigvalsh(hessian)
    if values[0] <= 1e-12 * abs(values[-1]):
        raise ValueError("The function has no single minimum: hessian must be positive definite.")
    return float(values[0]), float(values[-1])


def descend(point: Row, direction: Row, rate: float) -> list[float]:
    return [x - rate * d for x, d in zip(point, direction, strict=True)]


def blend(old: Row, new: Row, kept: float, added: float) -> list[float]:
    return [kept * a + added * b for a, b in zip(old, new, strict=True)]


def adam_direction(mean: Row, square: Row, epsilon: float = 0) -> list[float]:
    """From averages that are already corrected for their bias."""
    if min(square) < 0 or min(square) + epsilon == 0:
        raise ValueError("Adam would divide by 0. Move the start, or set epsilon.")
    return [m / (math.sqrt(s) + epsilon) for m, s in zip(mean, square, strict=True)]
