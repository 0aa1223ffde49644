"""The shape of the box that an answer goes in, on screen and on paper."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from grader.answers.kinds import Choice, Choices, Formulas, Kind, Numeric, Policy

# Beyond these a grid would not fit the page, so the answer gets one large box.
_MAX_CELLS = 100
_MAX_COLUMNS = 10


@dataclass(frozen=True)
class Field:
    """`cells` holds what a screen reader calls each box, row by row; `names` are printed."""

    shape: Literal["line", "area", "vector", "matrix", "formulas", "choice", "choices", "policy"]
    cells: tuple[tuple[str, ...], ...] = ()
    names: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    or_none: bool = False
    wide: bool = False


@lru_cache(maxsize=1024)
def field_for(kind: Kind) -> Field:
    if isinstance(kind, Choice):
        return Field("choice", options=kind.options)
    if isinstance(kind, Choices):
        return Field("choices", options=kind.options, or_none="none" not in kind.options)
    if isinstance(kind, Policy):
        return Field("policy", (kind.states,), kind.states, options=kind.actions)
    if isinstance(kind, Formulas):
        if kind.size is None:
            return Field("line", wide=True)
        return Field("formulas", (tuple(f"formula {n + 1}" for n in range(kind.size)),), wide=True)
    if not isinstance(kind, Numeric) or not kind.shape:
        return Field("line")
    size, width = math.prod(kind.shape), kind.shape[-1]
    is_matrix = len(kind.shape) == 2
    if size > _MAX_CELLS or (is_matrix and width > _MAX_COLUMNS):
        return Field("area")
    names = tuple(map(kind.entry_name, range(size)))
    cells = tuple(names[start : start + width] for start in range(0, size, width))
    shape: Literal["matrix", "vector"] = "matrix" if is_matrix else "vector"
    return Field(shape, cells, kind.names, kind.columns, or_none=kind.or_none)
