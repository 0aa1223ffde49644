import math

from grader import Draw, Exercise, Givens, Matrix, Work

from .quadratics import arguments as arguments
from .quadratics import check_quadratic
from .quadratics import partials as partials
from .quadratics import quadratic as quadratic
from .solver import curvatures

# (p, q) for which [[m + p, q], [q, m - p]] has the whole eigenvalues m ± √(p² + q²).
_TILTS = ((0, 1), (0, 2), (0, 3), (0, 4), (3, 4), (4, 3))


class Bowl(Givens):
    """f(x) = ½ xᵀHx + bᵀx, where H is `hessian` and b is `linear`."""

    hessian: Matrix
    linear: list[float] = []

    def __post_init__(self) -> None:
        check_quadratic(self.hessian, self.linear)


def draw(rng: Draw) -> Bowl:
    first, second = rng.sample(range(3, 25), 2)
    hessian: Matrix = rng.by_difficulty([[first]], [[first, 0], [0, second]], [])
    if not hessian:
        p, q = (rng.pick((-1, 1)) * size for size in rng.pick(_TILTS))
        middle = math.hypot(p, q) + rng.integer(1, 14)
        hessian = [[middle + p, q], [q, middle - p]]
    return Bowl(hessian, rng.vector(len(hessian), -9, 9, zero=False))


def solve(given: Bowl, work: Work) -> None:
    least, most = work.rounded(curvatures(given.hessian))
    diagonal = [row[index] for index, row in enumerate(given.hessian)]
    coupled = any(any(row[:index]) for index, row in enumerate(given.hessian))
    work.show(least=least, most=most, coupled=coupled)
    if work.slips("cross-term-ignored"):
        least, most = min(diagonal), max(diagonal)
    if work.slips("square-not-doubled"):
        least, most = least / 2, most / 2
    limit = 2 / (least if work.slips("flattest-direction") else most)
    if work.slips("overshoot-ignored"):
        limit = math.inf
    if work.slips("overshoot-forbidden"):
        work.interval("converges", 0, 1 / most, "(]", within=(0, math.inf), weight=2)
    else:
        work.interval("converges", 0, limit, within=(0, math.inf), weight=2)
    work.step("fastest", 1 / most if work.slips("steepest-only") else 2 / (least + most))


exercise = Exercise(
    "Step sizes that converge",
    draw,
    solve,
    mistakes={
        "overshoot-ignored": "A large step jumps over the minimum and can land farther away than "
        "it started, so there is an upper limit.",
        "overshoot-forbidden": "A step may jump over the minimum. It converges as long as it "
        "lands nearer than it started.",
        "square-not-doubled": "You used the coefficient of the square as the curvature. "
        "Differentiating doubles it.",
        "flattest-direction": "Every direction must converge, so the steepest one sets the limit.",
        "cross-term-ignored": "The mixed term tilts the bowl. Use the eigenvalues of the matrix "
        "of second derivatives, not its diagonal.",
        "steepest-only": "That suits the steepest direction alone. Balance it with the flattest.",
    },
)
