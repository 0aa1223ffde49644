from typing import Annotated, Literal

from msgspec import Meta

from grader import Draw, Exercise, Givens, Vector, Work

from .solver import convolve, windows, zeros_per_side


class Signal(Givens):
    signal: Vector
    kernel: Vector
    padding: Literal["valid", "same", "full"] | Annotated[int, Meta(ge=0, le=1000)] = "valid"
    stride: Annotated[int, Meta(ge=1)] = 1


def draw(rng: Draw) -> Signal:
    kernel = rng.vector(3, -3, 3, zero=False)
    rng.require(kernel != kernel[::-1], "flipping must matter")
    padding: Literal["valid", "same", "full"] = rng.by_difficulty("valid", "same", "full")
    return Signal(rng.vector(6, -4, 9), kernel, padding, rng.by_difficulty(1, 1, 2))


def solve(given: Signal, work: Work) -> None:
    flip, width = work.convention("kernel_flip"), len(given.kernel)
    padding = "valid" if work.slips("no-padding") else given.padding
    work.show(
        zeros=zeros_per_side(padding, width),
        rows=windows(given.signal, width, padding, given.stride),
    )
    work.step("output", convolve(given.signal, given.kernel, padding, given.stride, flip))


exercise = Exercise(
    "Convolution in one dimension",
    draw,
    solve,
    mistakes={"no-padding": "You left out the zeros at the ends. Pad the signal first."},
    conventions=["kernel_flip"],
)
