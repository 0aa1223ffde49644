"""Convolution in plain NumPy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def zeros_per_side(padding: str | int, width: int) -> tuple[int, int]:
    """Zeros before and after. Under same padding an even kernel's extra zero goes before."""
    if isinstance(padding, int):
        return padding, padding
    return {"valid": (0, 0), "same": (width // 2, (width - 1) // 2), "full": (width - 1,) * 2}[
        padding
    ]


def windows(signal: ArrayLike, width: int, padding: str | int = "valid", stride: int = 1) -> Array:
    padded = np.pad(np.asarray(signal, float), zeros_per_side(padding, width))
    if len(padded) < width:
        raise ValueError("The kernel is longer than the padded signal.")
    return sliding_window_view(padded, width)[::stride]


def convolve(
    signal: ArrayLike,
    kernel: ArrayLike,
    padding: str | int = "valid",
    stride: int = 1,
    flip: bool = True,
) -> Array:
    weights = np.asarray(kernel, float)[:: -1 if flip else 1]
    return windows(signal, len(weights), padding, stride) @ weights
