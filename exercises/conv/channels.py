import numpy as np

from grader import Draw, Exercise, Givens, Matrix, Mistake, Vector, Work, check_rectangular

from .solver import convolve

SHARED = Mistake(
    "one-kernel", "You used one row of the filter for every channel. Each has its own."
)
AVERAGED = Mistake("channels-averaged", "You averaged the channels. Their results are added.")
NO_BIAS = Mistake("no-bias", "You left out the bias. Add it at every position.")
MANY_BIASES = Mistake("bias-per-channel", "You added the bias for each channel. Add it once.")
NO_RELU = Mistake("no-relu", "You mixed the channels as they were. Apply ReLU first.")


class Layer(Givens):
    """`mix` holds the weights of a following filter of width 1."""

    signal: Matrix
    filters: list[Matrix]
    bias: Vector
    mix: Vector | None = None

    def __post_init__(self) -> None:
        check_rectangular("signal", self.signal)
        check_rectangular("filters", [row for rows in self.filters for row in rows])
        if any(len(rows) != len(self.signal) for rows in self.filters):
            raise ValueError("Each filter needs a row for each channel of the signal.")
        if not len(self.filters) == len(self.bias) == len(self.mix or self.bias):
            raise ValueError("The bias, and the mix if any, need an entry for each filter.")


def draw(rng: Draw) -> Layer:
    depth, length, count, width = rng.by_difficulty((2, 4, 1, 2), (3, 4, 2, 2), (2, 5, 2, 3))
    signal = rng.given("signal", rng.matrix(depth, length, -3, 6))
    filters = [rng.matrix(len(signal), width, -3, 3, zero=False) for _ in range(count)]
    rng.require(all(row != row[::-1] for row in filters[0]), "flipping must matter")
    mix = rng.vector(count, -4, 4, zero=False) if rng.difficulty == "hard" else None
    return Layer(signal, filters, rng.vector(count, -6, 6, zero=False), mix)


def solve(given: Layer, work: Work) -> None:
    flip, depth = work.convention("kernel_flip"), len(given.signal)
    filters = [rows[:1] * depth for rows in given.filters] if work.slips(SHARED) else given.filters
    maps = np.array(
        [[convolve(u, w, flip=flip) for u, w in zip(given.signal, f, strict=True)] for f in filters]
    )
    maps[0] = work.step("channels", maps[0])
    sums = maps.mean(1) if work.slips(AVERAGED) else maps.sum(1)
    biases = 0 if work.slips(NO_BIAS) else depth if work.slips(MANY_BIASES) else 1
    output = work.step("output", sums + biases * np.array(given.bias)[:, None])
    if given.mix:
        work.require((output.max(0) > 0).all() and output.min() < 0, "ReLU must cut, but not all")
        active = output if work.slips(NO_RELU) else np.maximum(output, 0)
        work.step("mixed", given.mix @ active)
        work.show(active=active)
    work.show(maps=maps)


exercise = Exercise("Convolution with several channels", draw, solve, conventions=["kernel_flip"])
