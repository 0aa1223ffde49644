from typing import Annotated

import numpy as np

from grader import Draw, Exercise, Givens, Limits, Matrix, Mistake, Work, check_rectangular

TURNED = Mistake(
    "kernel-turned", "You flipped the kernel. Each copy is laid down as it is written."
)
MIRRORED = Mistake(
    "kernel-transposed", "You transposed the kernel. The name refers to the layer's matrix instead."
)
OVERWRITTEN = Mistake("overwritten", "You kept only the last copy where they overlap. Add them.")
AVERAGED = Mistake("overlaps-averaged", "You averaged the copies where they overlap. Add them.")
ONE_SIDE = Mistake("cropped-one-side", "You cut only the bottom and right. Cut all four sides.")


class Upsampling(Givens):
    image: Matrix
    kernel: Matrix
    stride: Annotated[int, Limits(ge=1, le=8)] = 1
    padding: Annotated[int, Limits(ge=0)] = 0

    def __post_init__(self) -> None:
        check_rectangular("image", self.image)
        check_rectangular("kernel", self.kernel)
        if min(self.uncut) <= 2 * self.padding:
            raise ValueError("This padding cuts away the whole output.")

    @property
    def uncut(self) -> list[int]:
        sides = zip(np.shape(self.image), np.shape(self.kernel), strict=True)
        return [(side - 1) * self.stride + width for side, width in sides]


def draw(rng: Draw) -> Upsampling:
    columns, width, stride, padding = rng.by_difficulty((2, 2, 2, 0), (3, 2, 1, 0), (3, 3, 2, 1))
    kernel = np.reshape(rng.sample([-4, -3, -2, -1, 1, 2, 3, 4, 5, 6], width**2), (width, width))
    image = np.reshape(rng.sample([-4, -3, -2, 2, 3, 4, 5, 6, 7], 2 * columns), (2, columns))
    return Upsampling(image.tolist(), kernel.tolist(), stride, padding)


def solve(given: Upsampling, work: Work) -> None:
    kernel = np.flip(given.kernel) if work.slips(TURNED) else np.array(given.kernel)
    if len(kernel) == len(kernel.T) and work.slips(MIRRORED):
        kernel = kernel.T
    total, covers, copies = np.zeros(given.uncut), np.zeros(given.uncut), []
    for (i, j), value in np.ndenumerate(given.image):
        top, left = i * given.stride, j * given.stride
        patch = np.s_[top : top + len(kernel), left : left + len(kernel.T)]
        total[patch] = value * kernel + (0 if work.slips(OVERWRITTEN) else total[patch])
        covers[patch] += 1
        copies.append((value, top + 1, left + 1, value * kernel))
    if work.slips(AVERAGED):
        total /= np.maximum(covers, 1)
    rows, columns = (side - 2 * given.padding for side in given.uncut)
    start = 0 if work.slips(ONE_SIDE) else given.padding
    work.step("output", total[start : start + rows, start : start + columns])
    work.show(copies=copies, total=total)


exercise = Exercise("Transposed convolution", draw, solve)
