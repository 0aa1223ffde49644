from itertools import pairwise
from typing import Annotated

from grader import Draw, Exercise, Figure, Givens, Limits, Work
from grader.figures.network import network

Size = Annotated[int, Limits(ge=1, le=1_000_000)]


class Architecture(Givens):
    sizes: Annotated[list[Size], Limits(min_length=2, max_length=50)]
    # The numbers of the layers that have no biases. The input is layer 1.
    unbiased: list[int] = []

    def __post_init__(self) -> None:
        if not all(2 <= layer <= len(self.sizes) for layer in self.unbiased):
            raise ValueError(f"unbiased must list layers from 2 to {len(self.sizes)}.")


def draw(rng: Draw) -> Architecture:
    if rng.difficulty == "easy":
        return Architecture([rng.integer(2, 7), rng.integer(2, 7), rng.integer(2, 7)])
    hidden = [rng.integer(4, 40) for _ in range(rng.by_difficulty(1, 2, 3))]
    sizes = [rng.integer(5, 64), *hidden, rng.integer(2, 10)]
    return Architecture(sizes, [rng.integer(2, 4)] if rng.difficulty == "hard" else [])


def solve(given: Architecture, work: Work) -> None:
    sizes = given.sizes
    pairs = list(pairwise(sizes))
    extra = work.slips("biases-as-weights")
    counts = [m + n if work.slips("sizes-added") else (m + extra) * n for m, n in pairs]
    weights = work.count("weights", counts, weight=0.5)

    unbiased = [] if work.slips("unbiased-layer-counted") else given.unbiased
    biased = [size for layer, size in enumerate(sizes[1:], 2) if layer not in unbiased]
    biases = len(biased) if work.slips("one-bias-per-layer") else sum(biased)
    biases = work.count("biases", biases + sizes[0] * work.slips("input-biases"), weight=0.35)
    work.count("total", sum(weights) + (0 if work.slips("biases-omitted") else biases), weight=0.15)
    work.show(pairs=pairs, biased=biased)


def picture(sizes: list[int]) -> Figure | str:
    if max(sizes) > 7 or len(sizes) > 5:
        return ""
    alt = f"A fully connected network with layers of {', '.join(map(str, sizes))} units."
    captions = [f"layer {layer}" for layer in range(1, len(sizes) + 1)]
    return network([[""] * size for size in sizes], None, alt, captions=captions)


exercise = Exercise(
    "Counting parameters",
    draw,
    solve,
    mistakes={
        "sizes-added": "You added the layers' sizes. Every unit has a weight from every unit of "
        "the layer before.",
        "biases-as-weights": "You counted the biases among the weights. This part leaves them out.",
        "unbiased-layer-counted": "You gave biases to a layer that has none.",
        "one-bias-per-layer": "You counted one bias for each layer. Each unit has its own.",
        "input-biases": "You gave biases to the inputs. They compute nothing, so they have none.",
        "biases-omitted": "You counted only the weights. Biases are learned too.",
    },
)
