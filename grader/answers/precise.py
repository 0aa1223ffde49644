"""Compares two trees at one point, with as many digits as their cancellations need."""

from collections.abc import Callable, Mapping
from typing import Any

from mpmath import libmp as mp

from grader.answers.grammar import Tree

# mpmath's raw layer takes the precision as an argument, so threads share no state.
Real = tuple[int, int, int, int]

_FIRST_BITS = 192
_MAX_BITS = 2400
_MAX_ARGUMENT_BITS = 24
_COSTLY = ("exp", "sinh", "cosh", "tanh", "sigmoid", "sin", "cos", "tan")
_ARITHMETIC = {"+": mp.mpf_add, "-": mp.mpf_sub, "*": mp.mpf_mul, "/": mp.mpf_div}
_FUNCTIONS: dict[str, Callable[[Real, int], Real]] = {
    "ln": mp.mpf_log,
    "relu": lambda z, _: z if mp.mpf_sign(z) > 0 else mp.fzero,
    "step": lambda z, _: mp.fone if mp.mpf_sign(z) > 0 else mp.fzero,
    "sign": lambda z, _: mp.from_int(mp.mpf_sign(z)),
    **{name: getattr(mp, "mpf_" + name) for name in ("neg", "abs", "exp", "sqrt")},
    **{
        inverse + name: getattr(mp, f"mpf_{inverse}{name}")
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
        for inverse in ("", "a")
    },
}


class _OutOfReach(Exception):
    """The point would take more digits or more work than one answer is allowed."""


class Referee:
    """Settles the points that floating point cannot, within a fixed amount of work."""

    def __init__(self, key: Tree, answer: Tree, definitions: Mapping[str, Tree]) -> None:
        self.key, self.answer, self.definitions = key, answer, definitions
        # Counted in operations, not seconds, so that a verdict never depends on a clock.
        self.budget = 9000.0
        self.values: dict[str, Real] = {}
        self.bits = _FIRST_BITS
        self.span = 0

    def agree(self, point: Mapping[str, float], tolerance: float) -> bool | None:
        """Whether the two are equal there; None where the key is undefined or out of reach."""
        try:
            key, answer = self._both(point, _FIRST_BITS)
            if key and answer and key != mp.fzero and _close(key, answer, tolerance, None):
                return True
            span = self.span
            bits = 3 * span + 128
            if bits > _MAX_BITS:
                return None
            if bits > _FIRST_BITS:
                key, answer = self._both(point, bits)
        except _OutOfReach:
            return None
        if key is None:
            return None
        return answer is not None and _close(key, answer, tolerance, -2 * span - 96)

    def _both(self, point: Mapping[str, float], bits: int) -> tuple[Real | None, Real | None]:
        self.bits, self.span = bits, 0
        self.values = {name: mp.from_float(value) for name, value in point.items()}
        key = self._defined(self.key)
        return key, key and self._defined(self.answer)

    def _defined(self, tree: Tree) -> Real | None:
        try:
            return self._value(tree)
        except (ZeroDivisionError, mp.ComplexResult):
            return None

    def _value(self, tree: Tree) -> Real:
        kind, bits = tree[0], self.bits
        if kind == "variable":
            if tree[1] not in self.values:
                self.values[tree[1]] = self._value(self.definitions[tree[1]])
            result = self.values[tree[1]]
        elif kind == "number":
            result = mp.from_str("0" + tree[1], bits)
        elif tree[1] == "?":
            raise ZeroDivisionError
        elif kind == "constant":
            result = mp.mpf_e(bits) if tree[1] == "e" else mp.mpf_pi(bits)
        else:
            cheap = kind in _ARITHMETIC or kind in ("neg", "abs", "min", "max", "relu", "step")
            self.budget -= 1 + bits / 1000 if cheap else 12 + (bits / 150) ** 2
            if self.budget < 0:
                raise _OutOfReach
            result = self._apply(kind, *map(self._value, tree[1:]))
        if result in (mp.finf, mp.fninf, mp.fnan):
            raise ZeroDivisionError
        self.span = max(self.span, abs(_magnitude(result)))
        return result

    def _apply(self, kind: str, first: Real, second: Real = mp.fzero) -> Any:
        bits = self.bits
        if kind in _ARITHMETIC:
            return _ARITHMETIC[kind](first, second, bits)
        if kind in ("min", "max"):
            return first if mp.mpf_lt(first, second) == (kind == "min") else second
        if kind == "^":
            if _magnitude(second) + abs(_magnitude(first)).bit_length() > _MAX_ARGUMENT_BITS:
                raise _OutOfReach
            return mp.mpf_pow(first, second, bits)
        size = _magnitude(first)
        if (kind in _COSTLY and size > _MAX_ARGUMENT_BITS) or abs(size) > 8 * _MAX_BITS:
            raise _OutOfReach
        if kind in ("sigmoid", "tanh"):  # they hide an exponential that may cancel later
            hidden = 1.5 if kind == "sigmoid" else 3
            self.span = max(self.span, int(hidden * abs(mp.to_float(first))))
        if kind == "sigmoid":
            below = mp.mpf_add(mp.fone, mp.mpf_exp(mp.mpf_neg(first), bits), bits)
            return mp.mpf_div(mp.fone, below, bits)
        return _FUNCTIONS[kind](first, bits)


def _magnitude(value: Real) -> int:
    return int(value[2] + value[3])


def _close(key: Real, answer: Real, tolerance: float, floor: int | None) -> bool:
    """Equal to a relative `tolerance`, or apart by less than 2**floor, which is rounding."""
    gap = mp.mpf_abs(mp.mpf_sub(key, answer, 53))
    if gap == mp.fzero or (floor is not None and _magnitude(gap) < floor):
        return True
    return bool(mp.mpf_le(gap, mp.mpf_mul(mp.mpf_abs(key), mp.from_float(tolerance), 53)))
