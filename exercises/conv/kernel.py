from typing import Annotated, get_args

from grader import Draw, Exercise, Figure, Givens, Limits, Work
from grader.figures.cells import strip

from ._givens import Named, Padding, Samples, Stride
from .solver import convolve, find_weights, substitution_order, windows, zeros_per_side


class Observed(Givens):
    """`width` is the length of the unknown kernel."""

    signal: Samples
    output: Samples
    width: Annotated[int, Limits(ge=1, le=12)]
    padding: Padding = "valid"
    stride: Stride = 1

    @property
    def zeros(self) -> tuple[int, int]:
        return zeros_per_side(self.padding, self.width)


def draw(rng: Draw) -> Observed:
    width = rng.by_difficulty(2, 3, 4)
    kernel = [float(w) for w in rng.sample([-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7], width)]
    signal = [rng.pick([-3.0, -2.0, 2.0, 3.0]), *rng.vector(3, -4, 5, zero=False)]
    padding: Named = rng.by_difficulty("full", "full", "valid")
    if rng.difficulty == "hard":
        # No padding to start from: the way in is a run of zeros inside the signal.
        signal = [*rng.vector(2, -4, 5, zero=False), 0.0, 0.0, 0.0, *signal]
    if rng.pinned.get("padding") in get_args(Named):
        padding = rng.pinned["padding"]
    output = convolve(signal, kernel, padding, 1, bool(rng.conventions["kernel_flip"]))
    return Observed(signal, (output + 0.0).tolist(), width, padding)


def solve(given: Observed, work: Work) -> None:
    matrix = windows(given.signal, given.width, given.padding, given.stride)
    rows = matrix.tolist()
    slid, order = find_weights(matrix, given.output).tolist(), substitution_order(rows)
    work.show(rows=rows, order=order, slid=slid)
    if order:
        sign = 1 if work.slips("terms-added") else 0 if work.slips("overlap-ignored") else -1
        divides, slid = not work.slips("not-divided"), [0.0] * given.width
        for equation, unknown in order:
            known = sum(u * w for u, w in zip(rows[equation], slid, strict=True))
            rest = given.output[equation] + sign * known
            slid[unknown] = rest / rows[equation][unknown] if divides else rest
    work.step("kernel", slid[::-1] if work.convention("kernel_flip") else slid)


def picture(given: Observed) -> Figure | None:
    return strip(given.signal, given.width, given.stride, given.output, zeros=given.zeros)


exercise = Exercise(
    "Find the kernel",
    draw,
    solve,
    mistakes={
        "unflipped": "Your kernel is reversed. You found it as it slides; undo the flip.",
        "flipped": "Your kernel is reversed. In this question it slides as it is written.",
        "terms-added": "You added the known terms to the output. Subtract them to move them over.",
        "overlap-ignored": "You took each output as one product. It is a sum over the window.",
        "not-divided": "You did not divide by the signal's entry that multiplies the unknown.",
    },
    conventions=["kernel_flip"],
)
