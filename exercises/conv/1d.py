from grader import Draw, Exercise, Figure, Givens, Work
from grader.figures.cells import strip

from ._givens import Named, Padding, Samples, Stride, Weights
from .solver import convolve, output_size, windows, zeros_per_side


class Signal(Givens):
    """A pair as `padding` is the zeros before and after."""

    signal: Samples
    kernel: Weights
    padding: Padding = "valid"
    stride: Stride = 1

    def __post_init__(self) -> None:
        output_size(len(self.signal), len(self.kernel), self.stride, sum(self.zeros))

    @property
    def zeros(self) -> tuple[int, int]:
        return zeros_per_side(self.padding, len(self.kernel))


def draw(rng: Draw) -> Signal:
    kernel = rng.vector(rng.by_difficulty(3, 3, rng.pick([3, 4])), -3, 3, zero=False)
    rng.require(kernel != kernel[::-1], "flipping must matter")
    padding: Named = rng.by_difficulty("valid", "same", "full")
    signal = rng.vector(rng.by_difficulty(6, 6, 7), rng.by_difficulty(1, -4, -4), 9, zero=False)
    return Signal(signal, kernel, padding, rng.by_difficulty(1, 1, 2))


def solve(given: Signal, work: Work) -> None:
    signal, (before, after), stride = given.signal, given.zeros, given.stride
    if before + after and work.slips("no-padding"):
        before = after = 0
    if before and work.slips("padded-at-end"):
        before, after = 0, before + after
    if before + after and work.slips("edge-repeated"):
        signal, before, after = signal[:1] * before + signal + signal[-1:] * after, 0, 0
    if not before + after and work.slips("padding-added"):
        before = after = len(given.kernel) - 1
    if stride > 1 and work.slips("stride-ignored"):
        stride = 1
    output = convolve(signal, given.kernel, (before, after), stride, work.convention("kernel_flip"))
    work.step("output", output[::-1] if work.slips("output-reversed") else output)


def rows(given: Signal) -> list[list[float]]:
    return list(windows(given.signal, len(given.kernel), given.padding, given.stride).tolist())


def picture(given: Signal, count: int) -> Figure | None:
    return strip(given.signal, len(given.kernel), given.stride, [""] * count, zeros=given.zeros)


exercise = Exercise(
    "Convolution in one dimension",
    draw,
    solve,
    mistakes={
        "no-padding": "You left out the zeros at the ends. Pad the signal first.",
        "padded-at-end": "You put all the zeros after the signal. Some of them go before it.",
        "edge-repeated": "You padded with copies of the end values. The padding is zeros.",
        "padding-added": "You let the kernel hang over the ends. With valid padding it must fit.",
        "stride-ignored": "You moved the kernel one place at a time. Move it by the stride.",
        "output-reversed": "Your outputs run backwards. The first comes from the leftmost window.",
    },
    conventions=["kernel_flip"],
)
