"""Checks on pinned givens, and draws that fit them."""

from collections.abc import Sequence

import msgspec

from grader import Draw, Matrix

from .solver import Row


def check_inputs(weights: Row, rows: Sequence[Row], most_rows: int) -> None:
    if not 2 <= len(weights) <= 101:
        raise ValueError("weights must hold the bias and then from 1 to 100 weights.")
    if any(len(row) != len(weights) - 1 for row in rows):
        raise ValueError(
            f"With {len(weights)} weights, bias first, each input needs {len(weights) - 1} "
            "numbers. Leave out the constant input 1."
        )
    if len(rows) > most_rows:
        raise ValueError(f"There may be at most {most_rows:,} inputs.")


def check_points(points: Sequence[Row], most: int) -> None:
    """Keeps the exact test of separability quick, and its weights short enough to print."""
    if len(points) > most:
        raise ValueError(f"There may be at most {most} points.")
    if any(abs(x) > 1000 or round(x, 3) != x for point in points for x in point):
        raise ValueError("Coordinates must lie within ±1000 and have at most 3 decimals.")


def pinned_length(rng: Draw, name: str, default: int) -> int:
    value = rng.pinned.get(name)
    return len(value) if isinstance(value, list) and value else default


def pinned_rows(rng: Draw, name: str) -> Matrix | None:
    try:
        rows: Matrix | None = msgspec.convert(rng.pinned.get(name), Matrix | None)
    except msgspec.ValidationError:
        raise ValueError(f"{name} must be a list of rows of numbers.") from None
    return rows


def input_count(rng: Draw, default: int) -> int:
    """As many inputs as the pinned weights or rows of inputs call for."""
    if rows := pinned_rows(rng, "inputs"):
        return len(rows[0])
    return max(1, pinned_length(rng, "weights", default + 1) - 1)


def draw_points(rng: Draw, count: int, reach: int) -> list[list[float]]:
    """Different points of the plane with whole coordinates."""
    side = 2 * reach + 1
    cells = rng.sample(range(side * side), min(count, side * side))
    return [[cell // side - reach, cell % side - reach] for cell in cells]
