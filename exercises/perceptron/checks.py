"""Checks on pinned givens, and draws that fit them."""

from collections.abc import Sequence

from grader import Draw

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


def input_count(rng: Draw, default: int) -> int:
    """As many inputs as the pinned weights or rows of inputs call for."""
    rows = rng.pinned.get("inputs")
    if isinstance(rows, list) and rows and isinstance(rows[0], list):
        return len(rows[0])
    return pinned_length(rng, "weights", default + 1) - 1


def draw_points(rng: Draw, count: int, reach: int) -> list[list[float]]:
    """Different points of the plane with whole coordinates."""
    side = 2 * reach + 1
    cells = rng.sample(range(side * side), min(count, side * side))
    return [[cell // side - reach, cell % side - reach] for cell in cells]
