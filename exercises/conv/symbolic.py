from typing import Annotated

from grader import Draw, Exercise, Figure, Givens, Limits, Work, format_number
from grader.figures.cells import strip

from ._givens import Named, Padding, Stride
from .solver import output_size, zeros_per_side

Entry = Annotated[str, Limits(pattern=r"^[A-Za-z]\d?\Z")] | float


class Letters(Givens):
    """Each entry is a number, or a letter with at most one digit."""

    signal: Annotated[list[Entry], Limits(min_length=1, max_length=16)]
    kernel: Annotated[list[Entry], Limits(min_length=1, max_length=6)]
    padding: Padding = "valid"
    stride: Stride = 1

    def __post_init__(self) -> None:
        if not self.letters:
            raise ValueError("The signal or the kernel needs a letter. For numbers, use conv.1d.")
        if output_size(len(self.signal), len(self.kernel), self.stride, sum(self.zeros)) > 24:
            raise ValueError("There may be at most 24 outputs. Use less padding.")

    @property
    def zeros(self) -> tuple[int, int]:
        return zeros_per_side(self.padding, len(self.kernel))

    @property
    def letters(self) -> list[str]:
        return list(dict.fromkeys(x for x in self.signal + self.kernel if isinstance(x, str)))


def draw(rng: Draw) -> Letters:
    # No e, i, l or o, which read as constants and digits.
    letters = sorted(rng.sample("abcdfghjkmn", rng.by_difficulty(5, rng.pick([4, 5, 6]), 6)))
    kernel: list[Entry] = [*rng.shuffled(rng.pick(["xyz", "pqr"]))]
    if rng.difficulty == "hard":
        kernel.insert(rng.integer(0, 3), rng.pick([-3.0, -2.0, 2.0, 3.0]))
    padding: Named = rng.by_difficulty("valid", "same", "full")
    return Letters([*letters], kernel, padding, rng.by_difficulty(1, 1, 2))


def solve(given: Letters, work: Work) -> None:
    (before, after), stride = given.zeros, given.stride
    if before and work.slips("padded-at-end"):
        before, after = 0, before + after
    first, last = [0.0] * before, [0.0] * after
    padded = [*first, *given.signal, *last]
    if before + after and work.slips("edge-repeated"):
        padded = given.signal[:1] * before + given.signal + given.signal[-1:] * after
    slid = given.kernel[::-1] if work.convention("kernel_flip") else given.kernel
    starts = range(0, len(padded) - len(slid) + 1, stride)
    if stride > 1 and work.slips("stride-ignored"):
        starts = range(len(starts))
    rows = [padded[start : start + len(slid)] for start in starts]
    keys = [_dot(slid, row) for row in rows]
    work.show(slid=slid, rows=rows)
    keys = keys[::-1] if work.slips("output-reversed") else keys
    work.formulas("output", keys, dict.fromkeys(given.letters, "real"))


def _dot(weights: list[Entry], row: list[Entry]) -> str:
    # A number leads its product, so that its sign can join the sum.
    pairs = [(u, w) if isinstance(u, float) else (w, u) for w, u in zip(weights, row, strict=True)]
    terms = [f"{_text(a)}*{_text(b)}" for a, b in pairs if a and b]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _text(entry: Entry) -> str:
    return entry if isinstance(entry, str) else format_number(entry)


def maths(entries: list[Entry]) -> list[Entry]:
    return [f"{x[0]}_{x[1]}" if isinstance(x, str) and x[1:] else x for x in entries]


def picture(given: Letters, count: int) -> Figure | None:
    return strip(given.signal, len(given.kernel), given.stride, [""] * count, zeros=given.zeros)


exercise = Exercise(
    "Convolution in letters",
    draw,
    solve,
    mistakes={
        "padded-at-end": "You put all the zeros after the signal. Some of them go before it.",
        "edge-repeated": "You padded with copies of the end values. The padding is zeros.",
        "stride-ignored": "You moved the kernel one place at a time. Move it by the stride.",
        "output-reversed": "Your outputs run backwards. The first comes from the leftmost window.",
    },
    conventions=["kernel_flip"],
)
