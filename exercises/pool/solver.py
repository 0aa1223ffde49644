"""Pooling in plain NumPy. A window that does not fit is dropped."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Sizes = int | tuple[int, ...]


def windows(values: ArrayLike, window: Sizes, stride: Sizes) -> Array:
    """The output's shape, with one more axis that holds each window's entries."""
    array = np.asarray(values, float)
    shape = (window,) * array.ndim if isinstance(window, int) else window
    steps = (stride,) * array.ndim if isinstance(stride, int) else stride
    if any(side > size for side, size in zip(shape, array.shape, strict=True)):
        raise ValueError("The window is larger than the input.")
    view = sliding_window_view(array, shape)[tuple(slice(None, None, step) for step in steps)]
    return view.reshape(*view.shape[: array.ndim], -1)


def pool(values: ArrayLike, window: Sizes, stride: Sizes, mode: str = "max") -> Array:
    if mode not in ("max", "mean"):
        raise ValueError("The mode must be max or mean.")
    cells = windows(values, window, stride)
    result: Array = cells.max(-1) if mode == "max" else cells.sum(-1) / cells.shape[-1]
    return result
