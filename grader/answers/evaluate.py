"""Evaluates a tree in floating point, at many points at once."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from grader.answers.grammar import Tree

_CONSTANTS = {"e": np.float64(math.e), "pi": np.float64(math.pi)}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "ln": np.log,
    "min": np.minimum,
    "max": np.maximum,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "relu": lambda z: np.maximum(z, 0.0),
    "step": lambda z: np.heaviside(z, 0.0),
    **{name: getattr(np, name) for name in ("exp", "sqrt", "abs", "sign")},
    **{
        inverse + name: getattr(np, prefix + name)
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
        for inverse, prefix in (("", ""), ("a", "arc"))
    },
}


def evaluate(tree: Tree, values: Mapping[str, Any], jitter: Iterator[Any] | None = None) -> Any:
    """The tree's value; NaN where it is undefined. Call under `np.errstate(all="ignore")`.

    With `jitter`, a stream of factors near 2, each result is disturbed a little and overflow
    becomes NaN. How far the value then moves shows how far rounding could have moved it.
    """
    kind = tree[0]
    if kind == "variable":
        return values[tree[1]]
    if kind == "number":
        return np.float64(tree[1])
    if kind == "constant":
        return _CONSTANTS[tree[1]]
    first = evaluate(tree[1], values, jitter)
    if len(tree) == 2:
        result = _OPERATIONS[kind](first)
    else:
        result = _OPERATIONS[kind](first, evaluate(tree[2], values, jitter))
    # Constants stay exact, or (-2)^(1+1) would be undefined.
    return result if jitter is None or not result.ndim else result * next(jitter) - result


def value_at(tree: Tree, values: Mapping[str, float]) -> float:
    with np.errstate(all="ignore"):
        return float(evaluate(tree, {name: np.float64(x) for name, x in values.items()}))
