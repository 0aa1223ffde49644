from math import prod
from typing import Annotated, Literal

from grader import Draw, Exercise, Givens, Limits, Work

from ._givens import TWO
from .solver import output_size, per_axis

Size = Annotated[int, Limits(ge=1, le=50_000)]
Small = Annotated[int, Limits(ge=1, le=100)]

# Whole answers are held as floats, which are exact up to about 9e15.
_MAX_PARAMETERS = 10**12
# Windows and strides for pooling.
_POOLS = ((3, 2), (4, 2), (5, 2), (2, 1), (3, 1), (2, 2))


class Layer(Givens):
    """`out` counts filters or units, `k` is the window's side, and `pad` the zeros per side.

    The stride is 1 for a convolution and `k` for pooling, unless it is given.
    """

    op: Literal["conv", "pool", "dense"]
    out: Size | None = None
    k: Small | None = None
    stride: Small | None = None
    pad: Annotated[int, Limits(ge=0, le=100)] = 0

    def __post_init__(self) -> None:
        if (self.out is None) != (self.op == "pool") or (self.k is None) != (self.op == "dense"):
            raise ValueError("A conv layer has out and k, a pool layer k, and a dense layer out")

    @property
    def move(self) -> int:
        return self.stride or (self.k if self.op == "pool" else None) or 1


class Network(Givens):
    """`size` is the input's side, or its height and width."""

    channels: Size
    size: Size | Annotated[list[Size], TWO]
    layers: Annotated[list[Layer], Limits(min_length=1, max_length=60)]

    def __post_init__(self) -> None:
        dense = [layer.op == "dense" for layer in self.layers]
        if dense != sorted(dense):
            raise ValueError("The dense layers must come last.")
        if all(layer.op == "pool" for layer in self.layers):
            raise ValueError("The network needs a conv or dense layer.")


def draw(rng: Draw) -> Network:
    def conv(stride: int, padded: bool) -> Layer:
        k = rng.pick([3, 5, 7])
        return Layer("conv", rng.integer(4, 24), k, stride, rng.integer(1, k // 2) * padded)

    pool, dense = (
        Layer("pool", None, *rng.pick([(2, 2), (3, 3), (3, 2), (4, 4)])),
        Layer("dense", rng.integer(2, 12)),
    )
    if rng.difficulty == "easy":
        return Network(rng.pick([1, 3]), 2 * rng.integer(9, 24), [conv(1, False), pool, dense])
    size = rng.integer(32, 64)
    if rng.difficulty == "medium":
        return Network(3, size, [conv(1, True), pool, conv(2, False), dense])
    layers = [conv(2, True), Layer("pool", None, *rng.pick(_POOLS)), conv(1, True)]
    return Network(3, [size, size + rng.integer(5, 20)], [*layers, Layer("dense", 20), dense])


def solve(given: Network, work: Work) -> None:
    shape = [given.channels, *per_axis(given.size)]
    inputs, counts = [], []
    for number, layer in enumerate(given.layers, 1):
        inputs.append(shape)
        biases = 0 if work.slips("no-biases") else 1
        if layer.k is None:
            assert layer.out is not None
            counts.append((prod(shape) + biases) * layer.out)
            shape = [layer.out]
            continue
        if layer.out:
            depth = 1 if work.slips("channels-dropped") else shape[0]
            counts.append((layer.k**2 * depth + biases) * layer.out)
        zeros = layer.pad * (1 if work.slips("padding-once") else 2)
        stride = 1 if work.slips("stride-ignored") else layer.move
        sides = [output_size(side, layer.k, stride, zeros) for side in shape[1:]]
        if work.slips("rounded-up"):
            sides = [output_size(side + stride - 1, layer.k, stride, zeros) for side in shape[1:]]
        if work.slips("no-plus-one"):
            sides = [side - 1 for side in sides]
        names = ["channels", "height", "width"]
        shape = work.count(f"shape{number}", [layer.out or shape[0], *sides], names=names)
    if sum(counts) > _MAX_PARAMETERS:
        raise ValueError(f"A network may have at most {_MAX_PARAMETERS:,} parameters.")
    work.show(inputs=inputs)
    trained = [f"layer {n}" for n, layer in enumerate(given.layers, 1) if layer.out]
    counts = work.count("parameters", counts, names=trained, weight=2)
    work.count("total", sum(counts), weight=0.25)


exercise = Exercise(
    "Shapes and parameter counts",
    draw,
    solve,
    mistakes={
        "no-plus-one": "You counted the window's moves. Its starting position gives an output too.",
        "padding-once": "You added the padding once. It goes on both sides.",
        "stride-ignored": "You left out the stride, which divides the number of moves.",
        "rounded-up": "You rounded up. A window that does not fit is dropped.",
        "channels-dropped": "You gave each filter one channel. It spans all its input's channels.",
        "no-biases": "You left out the biases: one for each filter and each dense unit.",
    },
)
