"""Action values and temporal-difference updates, in plain Python."""

from collections.abc import Iterable, Mapping, Sequence

from ..mdp.solver import best_actions

Table = dict[str, dict[str, float]]


def filled(
    table: Mapping[str, Mapping[str, float]], states: Iterable[str], actions: Sequence[str]
) -> Table:
    """A new table with every state and action. Entries that `table` does not list are 0."""
    return {s: {a: table.get(s, {}).get(a, 0.0) for a in actions} for s in states}


def blend(old: float, target: float, alpha: float) -> float:
    """`old`, moved the share `alpha` of the way to `target`."""
    return (1 - alpha) * old + alpha * target


def epsilon_greedy(row: Mapping[str, float], epsilon: float) -> dict[str, float]:
    """Each action's probability. Exploring may pick any action; tied best ones share the rest."""
    if not 0 <= epsilon <= 1:
        raise ValueError("epsilon must be from 0 to 1.")
    best = best_actions(row)
    return {a: epsilon / len(row) + (a in best) * (1 - epsilon) / len(best) for a in row}


def dot(left: Iterable[float], right: Iterable[float]) -> float:
    return sum([a * b for a, b in zip(left, right, strict=True)], 0.0)
