from typing import Annotated

from grader import Draw, Exercise, Figure, Givens, Limits, Work, check_rectangular
from grader.figures.cells import Panel, grids

from ..conv._givens import TWO
from ..conv.solver import per_axis
from ._pooling import MISTAKES, Mode, Side, pooled
from .solver import Array, windows

Row = Annotated[list[float], Limits(min_length=1, max_length=128)]


class Image(Givens):
    """A pair is rows, then columns. Without a stride, the windows lie side by side."""

    image: Annotated[list[Row], Limits(min_length=1, max_length=128)]
    window: Side | Annotated[list[Side], TWO]
    stride: Side | Annotated[list[Side], TWO] | None = None
    mode: Mode = "max"

    def __post_init__(self) -> None:
        check_rectangular("image", self.image)
        if self.shape[0] > len(self.image) or self.shape[1] > len(self.image[0]):
            raise ValueError("The window is larger than the image.")

    @property
    def shape(self) -> tuple[int, int]:
        return per_axis(self.window)

    @property
    def move(self) -> tuple[int, int]:
        return per_axis(self.stride or self.window)


def draw(rng: Draw) -> Image:
    if rng.difficulty == "hard":
        return Image(rng.matrix(4, 7, -9, 12), 2, [1, 3], "mean")
    size, window = rng.by_difficulty((4, 2), (5, 3), (5, 3))
    low = rng.integer(2, 30) if rng.difficulty == "easy" else rng.integer(-40, -10)
    values = [float(value) for value in rng.sample(range(low, low + 60), size * size)]
    image = [values[start : start + size] for start in range(0, size * size, size)]
    return Image(image, window, 2, "max")


def solve(given: Image, work: Work) -> None:
    output = pooled(given.image, given.shape, given.move, given.mode, work)
    work.require(len(set(output.flat)) > 2, "the outputs must differ")
    work.step("output", output.T if work.slips("transposed") else output)


def cells(given: Image) -> Array:
    return windows(given.image, given.shape, given.move)


def picture(given: Image, shape: tuple[int, int]) -> Figure | None:
    blank = [[""] * shape[1]] * shape[0]
    return grids([Panel("Image", given.image, given.shape), Panel("Output", blank, (1, 1))])


exercise = Exercise(
    "Pooling in two dimensions",
    draw,
    solve,
    mistakes=MISTAKES
    | {"transposed": "You listed the output by columns. A row of windows gives a row of outputs."},
)
