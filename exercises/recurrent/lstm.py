import numpy as np

from grader import Draw, Exercise, Givens, Matrix, Mistake, Vector, Work

CELL_IN = Mistake("cell-for-state", "You fed the gates the cell. They read the hidden state.")
NO_BIAS = Mistake("no-bias", "You left out the biases.")
SIGMOID = Mistake("sigmoid-candidate", "You put the candidate through a sigmoid. It uses tanh.")
FORGOTTEN = Mistake("forget-reversed", "You kept 1 − f of the cell. The forget gate is what stays.")
COUPLED = Mistake("gates-coupled", "You let in 1 − f of the candidate. It has a gate of its own.")
NO_TANH = Mistake("no-tanh", "You left out the tanh between the cell and the output gate.")
ONE_PATH = Mistake("one-path", "You left out the gradient that reaches the cell from the next one.")

ROWS = ["f", "i", "o", "g"]


class Cell(Givens):
    """`weights` has rows f, i, o, g and columns x, h, bias. `upstream` is by the new h and c."""

    x: Vector
    h: float
    c: float
    weights: Matrix
    upstream: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if list(map(len, self.weights)) != [len(self.x) + 2] * 4:
            raise ValueError(f"weights needs 4 rows of {len(self.x) + 2}: for x, h and the bias.")


def draw(rng: Draw) -> Cell:
    x = rng.given("x", rng.vector(rng.by_difficulty(1, 2, 2), -2, 2, 0.5, zero=False))
    h, c = rng.number(-0.8, 0.8, 0.1, zero=False), rng.number(0.9, 2, 0.1)
    weights = rng.matrix(4, len(x) + 2, -1, 1, 0.1, zero=False)
    by_h, by_c = rng.vector(2, -2, 2, 0.1, zero=False)
    # h is a share of tanh(c), so it has the sign of c and is smaller.
    rng.require(abs(h) < np.tanh(c), "the states must fit each other")
    return Cell(
        x, h, c if h > 0 else -c, weights, (by_h, by_c) if rng.difficulty == "hard" else None
    )


def solve(given: Cell, work: Work) -> None:
    inputs = [
        *given.x,
        given.c if work.slips(CELL_IN) else given.h,
        0 if work.slips(NO_BIAS) else 1,
    ]
    z = work.step("sums", np.array(given.weights) @ inputs, names=ROWS)
    squashed = 1 / (1 + work.rounded(np.exp(-z[:3])))
    f, i, o = work.step("gates", squashed, names=ROWS[:3])
    g = work.step("candidate", 1 / (1 + np.exp(-z[3])) if work.slips(SIGMOID) else np.tanh(z[3]))
    kept, let_in = 1 - f if work.slips(FORGOTTEN) else f, 1 - f if work.slips(COUPLED) else i
    c = work.step("cell", work.rounded(np.array([kept * given.c, let_in * g])).sum())
    shown = c if work.slips(NO_TANH) else work.rounded(np.tanh(c))
    work.step("hidden", o * shown)
    work.require(0.15 < abs(z).min() < abs(z).max() < 2.5 and abs(c) > 0.2, "all must matter")
    if given.upstream:
        by_h, by_c = given.upstream
        slope = 1 if work.slips(NO_TANH) else work.rounded(1 - shown**2)
        total = work.step("grad_cell", by_h * o * slope + (0 if work.slips(ONE_PATH) else by_c))
        work.require(abs(total) > 0.1, "the gradient is too small")
        work.step("grad_previous", total * kept)
    rows = [[f"${n}$", *row] for n, row in zip(ROWS, given.weights, strict=True)]
    header = ["", *(f"$x_{{t,{k + 1}}}$" for k in range(len(given.x))), "$h_{t-1}$", "bias"]
    work.show(shown=shown, header=header, rows=rows)


exercise = Exercise("One step of an LSTM", draw, solve)
