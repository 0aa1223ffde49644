from math import prod
from typing import Annotated, Literal

from grader import Draw, Exercise, Givens, Limits, Work

Small = Annotated[int, Limits(ge=1, le=1024)]

_MAX_JUMP = 100_000


class Layer(Givens):
    """The stride is 1 for a convolution and `k` for pooling, unless it is given."""

    k: Small
    stride: Small | None = None
    dilation: Small = 1
    op: Literal["conv", "pool"] = "conv"

    @property
    def move(self) -> int:
        return self.stride or (self.k if self.op == "pool" else 1)


class Stack(Givens):
    layers: Annotated[list[Layer], Limits(min_length=1, max_length=60)]

    def __post_init__(self) -> None:
        if prod(layer.move for layer in self.layers) > _MAX_JUMP:
            raise ValueError(f"The strides may multiply to at most {_MAX_JUMP:,}.")


def draw(rng: Draw) -> Stack:
    layers = [Layer(rng.integer(3, 11), rng.integer(2, 4))]
    for _ in range(rng.by_difficulty(1, 2, 2)):
        dilation = rng.by_difficulty(1, 1, rng.integer(2, 4))
        layers.append(Layer(rng.pick([3, 4, 5, 7]), rng.integer(1, 3), dilation))
    if rng.difficulty != "easy":
        k = rng.integer(2, 4)
        layers.insert(rng.integer(1, 2), Layer(k, rng.integer(2, k), op="pool"))
    rng.require(layers[1].move > 1, "the strides must multiply")
    return Stack(layers)


def solve(given: Stack, work: Work) -> None:
    field, jump, trace = 1, 1, []
    for index, layer in enumerate(given.layers):
        reach = (layer.k - 1) * (1 if work.slips("dilation-ignored") else layer.dilation)
        if index and work.slips("overlap-ignored"):
            reach += 1
        spacing = 1 if work.slips("stride-ignored") else jump
        if work.slips("own-stride"):
            spacing *= layer.move
        if index and work.slips("last-stride-only"):
            spacing = given.layers[index - 1].move
        trace.append((field, jump))
        field += reach * spacing
        # The first layer's field is just its window.
        if index or len(given.layers) == 1:
            field = work.count(f"field{index + 1}", field)
        jump = work.rounded(jump * layer.move)
    work.show(trace=trace)
    added = sum(layer.move for layer in given.layers)
    work.count("jump", added if work.slips("strides-added") else jump, weight=0.25)


exercise = Exercise(
    "Receptive fields",
    draw,
    solve,
    mistakes={
        "stride-ignored": "You left out the strides. They spread a later window over more pixels.",
        "own-stride": "You used a layer's own stride in its field. It affects only later layers.",
        "last-stride-only": "You used only the previous stride. All earlier strides multiply.",
        "overlap-ignored": "You counted k steps for a window of k. It spans one step fewer.",
        "dilation-ignored": "You left out the dilation, which spreads a window's taps apart.",
        "strides-added": "You added the strides. Each one multiplies the spacing.",
    },
)
