"""Dense networks in plain NumPy. A layer is a matrix with a row per unit, bias first."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Activation = Literal["sigmoid", "relu", "tanh", "linear"]
Layer = Sequence[Sequence[float]] | Array

_DUST = 1e-9


def check_layers(weights: Sequence[Layer], inputs: int) -> None:
    for number, matrix in enumerate(weights, 2):
        if any(len(row) != inputs + 1 for row in matrix):
            raise ValueError(
                f"Each row of the weights into layer {number} needs {inputs + 1} numbers: "
                f"the bias, then a weight for each of the {inputs} units of layer {number - 1}."
            )
        inputs = len(matrix)


def weighted_sums(layer: Array, below: Array) -> Array:
    z: Array = layer[:, 1:] @ below + layer[:, 0]
    z[abs(z) < _DUST] = 0  # 0.1 + 0.2 - 0.3 is 0
    return z


def activate(activation: str, z: Array) -> Array:
    if activation == "sigmoid":
        return np.exp(-np.logaddexp(0, -z))
    if activation == "tanh":
        return np.tanh(z)
    return np.maximum(z, 0) if activation == "relu" else z


def slope(activation: str, z: Array, a: Array, relu_slope_at_zero: int = 0) -> Array:
    """g'(z), where a = g(z)."""
    if activation == "sigmoid":
        return a * (1 - a)
    if activation == "tanh":
        return 1 - a * a
    return np.heaviside(z, relu_slope_at_zero) if activation == "relu" else np.ones(len(z))


def forward(
    weights: Sequence[Layer], activations: Sequence[str], x: ArrayLike
) -> tuple[list[Array], list[Array]]:
    """The weighted sums from layer 2 on, and the activations from layer 1 on."""
    sums, values = [], [np.asarray(x, dtype=float)]
    for layer, activation in zip(weights, activations, strict=True):
        sums.append(weighted_sums(np.asarray(layer, dtype=float), values[-1]))
        values.append(activate(activation, sums[-1]))
    return sums, values


def loss_factor(loss: str, outputs: int) -> float:
    """What multiplies the sum of squares in one example's error."""
    return {"sum": 1.0, "half": 0.5, "mean": 1 / outputs}[loss]


def sent_back(layer: Array, delta: Array) -> Array:
    """The error's derivative by each activation below `layer`, whose units have `delta`."""
    return delta @ layer[:, 1:]


def gradient(delta: Array, below: Array) -> Array:
    """The error's derivative by a layer's weights."""
    return delta[:, None] * np.concatenate(([1.0], below))


def softmax(z: Array) -> Array:
    powers = np.exp(z - z.max())
    shares: Array = powers / powers.sum()
    return shares


def compose(first: Array, second: Array) -> Array:
    """The one linear layer that does `first` and then `second`."""
    both: Array = second[:, 1:] @ first
    both[:, 0] += second[:, 0]
    return both
