from typing import Annotated

from grader import Draw, Exercise, Figure, Givens, Limits, Work
from grader.figures.cells import strip

from ._pooling import MISTAKES, Mode, Side, pooled
from .solver import windows


class Signal(Givens):
    """Without a stride, the windows lie side by side."""

    signal: Annotated[list[float], Limits(min_length=1, max_length=2000)]
    window: Side
    stride: Side | None = None
    mode: Mode = "max"

    def __post_init__(self) -> None:
        if self.window > len(self.signal):
            raise ValueError("The window is longer than the signal.")

    @property
    def move(self) -> int:
        return self.stride or self.window


def draw(rng: Draw) -> Signal:
    # Side by side; overlapping; overlapping with entries left over.
    size, window, stride = rng.by_difficulty((9, 3, 3), (9, 3, 2), (14, 4, 3))
    mode: Mode = rng.by_difficulty("max", "max", "mean")
    signal = rng.sample(range(rng.by_difficulty(2, -19, -9), 25), size)
    rng.require(signal[0] < max(signal[:window]), "copying the signal must earn nothing")
    return Signal([float(value) for value in signal], window, stride, mode)


def solve(given: Signal, work: Work) -> None:
    work.step("output", pooled(given.signal, given.window, given.move, given.mode, work))


def rows(given: Signal) -> list[list[float]]:
    return list(windows(given.signal, given.window, given.move).tolist())


def picture(given: Signal, count: int) -> Figure | None:
    return strip(given.signal, given.window, given.move, [""] * count)


exercise = Exercise("Pooling in one dimension", draw, solve, mistakes=MISTAKES)
