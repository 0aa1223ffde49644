"""Two-layer networks built by hand, and exact tests of what a given one computes.

A network is one flat list: each hidden unit's weights, bias first, and then the output unit's.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise, product
from typing import TypeVar

Row = Sequence[float]
Exact = Sequence[Fraction]
N = TypeVar("N")


def layers(flat: Sequence[N], inputs: int) -> tuple[list[list[N]], list[N]]:
    """The hidden units' weights, and the output unit's."""
    end = (len(flat) - 1) // (inputs + 2) * (inputs + 1)
    hidden = [list(flat[start : start + inputs + 1]) for start in range(0, end, inputs + 1)]
    return hidden, list(flat[end:])


def flat_names(inputs: int, units: int) -> list[str]:
    hidden = [f"w{k}{j}" for k in range(1, units + 1) for j in range(inputs + 1)]
    return hidden + [f"v{k}" for k in range(units + 1)]


def exact(value: float) -> Fraction:
    """The fraction that was typed: 1/3 for 0.3333333333333333."""
    simple = Fraction(value).limit_denominator(10**6)
    return simple if abs(simple - value) <= 1e-14 * abs(value) else Fraction(str(value))


@lru_cache(maxsize=1024)
def cover(outputs: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """ANDs whose OR has this truth table. In each, 1 needs an input on, -1 off, and 0 neither."""
    width = len(outputs).bit_length() - 1
    rows = list(product((-1, 1), repeat=width))
    left = {row for row, output in zip(rows, outputs, strict=True) if output}
    terms = {}
    for term in product((0, 1, -1), repeat=width):
        matched = set(product(*[(sign,) if sign else (-1, 1) for sign in term]))
        if matched <= left:
            terms[term] = matched
    chosen = []
    while left:
        chosen.append(max(terms, key=lambda t: (len(terms[t] & left), len(terms[t]))))
        left -= terms[chosen[-1]]
    return tuple(chosen)


def edge_units(corners: Sequence[Row]) -> list[list[float]]:
    """For each side of a convex polygon, whole weights that give z > 0 on its inner side."""
    units = []
    whole = [(int(x), int(y)) for x, y in corners]
    for (x0, y0), (x1, y1) in pairwise([*whole, whole[0]]):
        line = (x1 * y0 - x0 * y1, y1 - y0, x0 - x1)
        sums = [line[0] + line[1] * x + line[2] * y for x, y in whole]
        if min(sums) < 0 < max(sums) or sums.count(0) != 2:
            raise ValueError(
                "The corners must go in order round a convex polygon, no three in line."
            )
        divisor = math.gcd(*line) * (1 if max(sums) else -1)
        units.append([float(w // divisor) for w in line])
    return units


def _between(values: set[Fraction]) -> list[Fraction]:
    """A number in each gap between `values`, and one beyond each end: whole, where one fits."""
    ordered = sorted(values or {Fraction(0)})
    gaps = pairwise([ordered[0] - 2, *ordered, ordered[-1] + 2])
    return [Fraction(a // 1 + 1) if a // 1 + 1 < b else (a + b) / 2 for a, b in gaps]


def cell_points(lines: Sequence[Exact]) -> Iterator[tuple[Fraction, Fraction]]:
    """A point inside every piece into which the lines w0 + w1 x + w2 y = 0 cut the plane."""
    cuts = {-c / a for c, a, b in lines if a and not b}
    for (c0, a0, b0), (c1, a1, b1) in combinations(lines, 2):
        if determinant := a0 * b1 - a1 * b0:
            cuts.add((b0 * c1 - b1 * c0) / determinant)
    for x in _between(cuts):
        for y in _between({-(c + a * x) / b for c, a, b in lines if b}):
            yield x, y


def relu_value(flat: Exact, x: Fraction) -> Fraction:
    hidden, (total, *outgoing) = layers(flat, 1)
    sums = [b + w * x for b, w in hidden]
    return total + sum(v * z for v, z in zip(outgoing, sums, strict=True) if z > 0)


def relu_network(knots: Sequence[Row], slopes: Row) -> list[float]:
    """The network for a graph through `knots`, with these slopes from left to right."""
    first, height = knots[0]
    units = [(first, -1.0, -slopes[0])]
    changes = [b - a for a, b in pairwise([0, *slopes[1:]])]
    units += [(0.0 - x, 1.0, change) for (x, _), change in zip(knots, changes, strict=True)]
    units = [unit for unit in units if abs(unit[2]) > 1e-12]
    return [*(w for unit in units for w in unit[:2]), height, *(unit[2] for unit in units)]


def relu_difference(
    one: Exact, other: Exact, low: float = -math.inf, high: float = math.inf
) -> Fraction | None:
    """An x from `low` to `high` where two ReLU networks differ; None if they agree everywhere.

    Both are straight between their kinks, so the kinks and a point beyond each end decide.
    """
    kinks = {-b / w for flat in (one, other) for b, w in layers(flat, 1)[0] if w} | {Fraction(0)}
    far = 2 * math.ceil(max(map(abs, kinks))) + 1
    places = {*kinks, *_between(kinks), Fraction(far), Fraction(-far)}
    for x in sorted(places, key=lambda x: (x.denominator, abs(x))):
        # The margin admits a third typed to ten decimals.
        if low <= x <= high and abs(relu_value(one, x) - relu_value(other, x)) > 1e-9 * (
            1 + abs(x)
        ):
            return x
    return None
