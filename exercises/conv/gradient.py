from typing import Annotated

import numpy as np

from grader import Draw, Exercise, Figure, Givens, Limits, Work
from grader.figures.cells import strip

from .solver import Array, convolve, output_size, windows

Short = Annotated[list[float], Limits(min_length=1, max_length=64)]

_TIE = 1e-9


class Layer(Givens):
    """`upstream` is the gradient at the outputs, after max pooling if `window` is above 1."""

    signal: Short
    kernel: Short
    upstream: Short
    window: Annotated[int, Limits(ge=1)] = 1
    ask_signal: bool = True

    def __post_init__(self) -> None:
        size = output_size(len(self.signal), len(self.kernel))
        count = output_size(size, self.window, self.window)
        if len(self.upstream) != count:
            raise ValueError(f"upstream needs {count} numbers, one for each output.")


def draw(rng: Draw) -> Layer:
    width, window, count = rng.by_difficulty((2, 1, 3), (3, 2, 2), (3, 2, 3))
    if rng.pinned.get("window") in range(1, 9):
        window = int(rng.pinned["window"])
    kernel = rng.vector(width, -3, 3, zero=False)
    rng.require(kernel != kernel[::-1], "flipping must matter")
    signal = rng.vector(window * count + width - 1, -4, 6, zero=False)
    upstream = [float(g) for g in rng.sample([-5, -4, -3, -2, -1, 2, 3, 4, 5, 6], count)]
    return Layer(signal, kernel, upstream, window, rng.difficulty == "hard")


def solve(given: Layer, work: Work) -> None:
    width, flip = len(given.kernel), work.convention("kernel_flip")
    output = work.step("output", convolve(given.signal, given.kernel, flip=flip))
    gradient = np.array(given.upstream)
    if given.window > 1:
        gradient = work.step("grad_output", _through_pooling(output, given, work))

    rows = windows(given.signal, width)
    uses = rows[:, ::-1] if flip else rows
    work.show(uses=uses, gradient=gradient)
    counted = gradient
    if work.slips("one-use"):
        counted = gradient * (np.arange(len(gradient)) == np.argmax(gradient != 0))
    if work.slips("uses-averaged"):
        counted = gradient / len(gradient)
    work.step("grad_kernel", counted @ uses)

    if given.ask_signal:
        slid = given.kernel[::-1] if flip else given.kernel
        work.step("grad_signal", np.convolve(gradient, slid))


def _through_pooling(output: Array, given: Layer, work: Work) -> Array:
    cells = windows(output, given.window, stride=given.window)
    largest = cells >= cells.max(1, keepdims=True) - _TIE
    work.require(largest.sum() == len(cells), "a window's maximum must be unique")
    shares = (np.arange(given.window) == largest.argmax(1)[:, None]) * 1.0
    if work.slips("routed-to-all"):
        shares[:] = 1
    if work.slips("split-evenly"):
        shares[:] = 1 / given.window
    gradient = np.zeros(len(given.signal) - len(given.kernel) + 1)
    gradient[: shares.size] = (shares * np.array(given.upstream)[:, None]).ravel()
    return gradient + 0.0


def picture(given: Layer, count: int) -> Figure | None:
    return strip(given.signal, len(given.kernel), 1, [""] * count)


exercise = Exercise(
    "Gradients through a convolution",
    draw,
    solve,
    mistakes={
        "one-use": "You counted one position only. A shared weight sums over all of its uses.",
        "uses-averaged": "You averaged over the positions. The chain rule adds them.",
        "routed-to-all": "You sent the gradient to the whole window. Only its maximum gets it.",
        "split-evenly": "You shared the gradient out, as mean pooling would. The maximum gets all.",
    },
    conventions=["kernel_flip"],
)
