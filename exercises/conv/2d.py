from typing import Annotated, Any

import numpy as np

from grader import Draw, Exercise, Figure, Givens, Limits, Work
from grader.figures.cells import Panel, grids

from ._givens import TWO, Padding, Stride
from .solver import Array, Pair, channels, convolve_2d, patches, per_axis, turned, zeros_per_axis

# A matrix, or a list of them with one for each channel.
Pixels = Annotated[list[list[float | list[float]]], Limits(min_length=1)]

_MAX_SIDE, _MAX_KERNEL_SIDE, _MAX_CHANNELS = 128, 16, 16


class Image(Givens):
    """A pair as `padding` or `stride` is for rows, then columns."""

    image: Pixels
    kernel: Pixels
    padding: Padding = "valid"
    stride: Stride | Annotated[list[Stride], TWO] = 1

    def __post_init__(self) -> None:
        image = _checked("image", self.image, _MAX_SIDE)
        kernel = _checked("kernel", self.kernel, _MAX_KERNEL_SIDE)
        if len(image) != len(kernel):
            raise ValueError("The image and the kernel must have the same number of channels.")
        if max(map(max, zeros_per_axis(self.padding, kernel.shape))) > _MAX_KERNEL_SIDE:
            raise ValueError(f"The padding may be at most {_MAX_KERNEL_SIDE} zeros per side.")


def _checked(name: str, pixels: Pixels, side: int) -> Array:
    try:
        array = channels(pixels)
    except ValueError:
        raise ValueError(
            f"The {name} must be a matrix, or one per channel, in even rows."
        ) from None
    if not array.size or len(array) > _MAX_CHANNELS or max(array.shape[1:]) > side:
        raise ValueError(
            f"The {name} may have 1 to {side} rows and columns, and up to {_MAX_CHANNELS} channels."
        )
    return array


def draw(rng: Draw) -> Image:
    depth, size, width = rng.by_difficulty((1, 3, 2), (1, 4, 3), (2, 3, 2))
    image: Any = [rng.matrix(size, size, rng.by_difficulty(0, -2, -2), 6) for _ in range(depth)]
    kernel: Any = [rng.matrix(width, width, -2, 3, zero=width > 2) for _ in range(depth)]
    rng.require([row[::-1] for row in kernel[0][::-1]] != kernel[0], "flipping must matter")
    if rng.difficulty == "hard":
        return Image(image, kernel, [0, 1], [1, 2])
    return Image(image[0], kernel[0], rng.by_difficulty(0, 1, 1), rng.by_difficulty(1, 2, 2))


def solve(given: Image, work: Work) -> None:
    image, kernel = arrays(given)
    padding, stride, flip = given.padding, per_axis(given.stride), work.convention("kernel_flip")
    zeros = zeros_per_axis(padding, kernel.shape)
    if flip and work.slips("rows-flipped"):
        kernel = kernel[:, :, ::-1]
    if flip and work.slips("columns-flipped"):
        kernel = kernel[:, ::-1]
    if flip and work.slips("kernel-transposed"):
        kernel, flip = kernel.transpose(0, 2, 1), False
    if len(image) > 1 and work.slips("one-channel"):
        image, kernel = image[:1], kernel[:1]
    if len(image) > 1 and work.slips("channels-averaged"):
        kernel = kernel / len(image)
    if zeros != ((0, 0), (0, 0)):
        if work.slips("no-padding"):
            padding = 0
        if work.slips("edge-repeated"):
            image, padding = np.pad(image, ((0, 0), *zeros), mode="edge"), 0
    output = convolve_2d(image, kernel, padding, stride, flip)
    if stride != (1, 1) and work.slips("stride-ignored"):
        rows, columns = output.shape
        output = convolve_2d(image, kernel, padding, 1, flip)[:rows, :columns]
    work.step("output", output.T if work.slips("output-transposed") else output)


def arrays(given: Image) -> tuple[Array, Array]:
    return channels(given.image), channels(given.kernel)


def sliding(given: Image, flip: bool) -> Array:
    kernel = arrays(given)[1]
    return turned(kernel) if flip else kernel


def cells(given: Image) -> Array:
    image, kernel = arrays(given)
    return patches(image, kernel.shape, given.padding, given.stride)


def picture(given: Image) -> Figure | None:
    image, kernel = arrays(given)
    window: Pair = kernel.shape[1], kernel.shape[2]
    zeros, lines = zeros_per_axis(given.padding, window), []
    for number, (pixels, weights) in enumerate(zip(image.tolist(), kernel.tolist(), strict=True)):
        which = f", channel {number + 1}" * (len(image) > 1)
        lines.append(
            [Panel(f"Image{which}", pixels, window, zeros), Panel(f"Kernel{which}", weights)]
        )
    return grids(*lines)


exercise = Exercise(
    "Convolution in two dimensions",
    draw,
    solve,
    mistakes={
        "unflipped": "You slid the kernel as it is written. This question flips it first.",
        "rows-flipped": "You flipped the kernel top to bottom only. Flip it left to right too.",
        "columns-flipped": "You flipped the kernel left to right only. Flip it top to bottom too.",
        "kernel-transposed": "You transposed the kernel. Flipping turns it through 180° instead.",
        "no-padding": "You left out the border of zeros. Pad the image first.",
        "edge-repeated": "You padded with copies of the edge pixels. The padding is zeros.",
        "stride-ignored": "You moved the kernel one place at a time. Move it by the stride.",
        "one-channel": "You used only the first channel. Add up the results of all of them.",
        "channels-averaged": "You averaged the channels. Their results are added.",
        "output-transposed": "You listed the output by columns. Give it row by row.",
    },
    conventions=["kernel_flip"],
)
