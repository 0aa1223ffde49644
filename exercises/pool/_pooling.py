"""What pooling in one and two dimensions share."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike

from grader import Limits, Work

from .solver import Array, Sizes, pool, windows

Mode = Literal["max", "mean"]
Side = Annotated[int, Limits(ge=1, le=32)]

MISTAKES = {
    "stride-one": "You moved the window one place at a time. Move it by the stride.",
    "stride-as-window": "You moved the window by its own width. Move it by the stride.",
    "mean-for-max": "You averaged each window. Max pooling keeps its largest entry.",
    "max-for-mean": "You kept each window's largest entry. Mean pooling averages it.",
    "sum-for-mean": "You added up each window. Divide by the number of entries in it, too.",
    "largest-magnitude": "You kept the entry furthest from 0. The maximum respects signs.",
}


def pooled(values: ArrayLike, window: Sizes, stride: Sizes, mode: Mode, work: Work) -> Array:
    if work.slips("stride-one"):
        stride = 1
    if work.slips("stride-as-window"):
        stride = window
    if mode == "mean":
        if work.slips("sum-for-mean"):
            return np.asarray(windows(values, window, stride).sum(-1))
        return pool(values, window, stride, "max" if work.slips("max-for-mean") else mode)
    if work.slips("largest-magnitude"):
        cells = windows(values, window, stride)
        low, high = cells.min(-1), cells.max(-1)
        return np.asarray(np.where(-low > high, low, high))
    return pool(values, window, stride, "mean" if work.slips("mean-for-max") else mode)
