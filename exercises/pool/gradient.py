import numpy as np

from grader import Draw, Exercise, Givens, Matrix, Mistake, Work, check_rectangular

from ._pooling import Mode, Side
from .solver import pool, windows

OTHER_MODE = Mistake("other-pooling", "You mixed up max pooling and mean pooling.")
COPIED = Mistake("copied-to-all", "You gave every entry of a window the window's whole gradient.")
TIMES_INPUT = Mistake("times-input", "You multiplied by the input. Pooling's slope does not.")
OVERWRITTEN = Mistake(
    "overwritten", "You kept one gradient where windows overlap. Add up all that an entry gets."
)


class Pooled(Givens):
    image: Matrix
    upstream: Matrix
    window: Side = 2
    stride: Side = 2
    mode: Mode = "max"

    def __post_init__(self) -> None:
        check_rectangular("image", self.image)
        check_rectangular("upstream", self.upstream)
        rows, columns = pool(self.image, self.window, self.stride).shape
        if np.shape(self.upstream) != (rows, columns):
            raise ValueError(f"The output is {rows} by {columns}, so upstream must be too.")


def draw(rng: Draw) -> Pooled:
    rows, columns, stride = rng.by_difficulty((4, 4, 2), (3, 3, 1), (3, 4, 1))
    values = np.reshape(rng.sample(range(-9, 30), rows * columns), (rows, columns))
    image, mode = rng.given("image", values.tolist()), rng.by_difficulty("max", "mean", "max")
    window, stride = rng.given("window", 2), rng.given("stride", stride)
    check_rectangular("image", image)
    height, width = pool(image, window, stride).shape
    if rng.difficulty == "hard":
        rng.require(len(set(pool(values, 2, 1).flat)) == 4, "some windows must share a maximum")
    upstream = rng.matrix(height, width, -9, 9, zero=False)
    return Pooled(image, upstream, window, stride, "max" if mode == "max" else "mean")


def solve(given: Pooled, work: Work) -> None:
    image = np.array(given.image)
    by_max = (given.mode == "max") != work.slips(OTHER_MODE)
    output = work.step(
        "output", pool(image, given.window, given.stride, "max" if by_max else "mean")
    )
    places = windows(np.arange(image.size).reshape(image.shape), given.window, given.stride)
    gradient, routes = np.zeros(image.size), []
    for (i, j), upstream in np.ndenumerate(given.upstream):
        cells = places[i, j].astype(int)
        if by_max and not work.slips(COPIED):
            # The gradient follows the entry that the student took for the maximum.
            values = image.flat[cells]
            taken = values == output[i, j]
            cells = cells[[taken.argmax() if taken.any() else values.argmax()]]
        share = upstream if work.slips(COPIED) else upstream / len(cells)
        gradient[cells] = share if work.slips(OVERWRITTEN) else gradient[cells] + share
        routes.append((i + 1, j + 1, share, *np.add(divmod(cells[0], image.shape[1]), 1)))
    factor = image if work.slips(TIMES_INPUT) else 1
    work.step("grad_input", gradient.reshape(image.shape) * factor, weight=3)
    work.show(routes=routes)


exercise = Exercise("Backpropagation through pooling", draw, solve)
