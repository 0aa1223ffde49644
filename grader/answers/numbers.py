"""Reads and prints one number."""

import math
import re
from decimal import Decimal

from grader.answers.evaluate import value_at
from grader.answers.grammar import Tree, parse
from grader.answers.unreadable import MAX_MAGNITUDE, Unreadable

_DECIMAL = re.compile(r"[+-]?(?:\d{1,30}\.?\d{0,40}|\.\d{1,40})(?:[eE][+-]?\d)?", re.ASCII)
# Forms in which a mark can only be a thousands separator.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:(?:,\d{3}){2,}|(?:,\d{3})+\.\d+|(?:'\d{3})+)")
_GROUPED_BY_SPACES = re.compile(r"[+-]?[1-9]\d{0,2}(?: \d{3})+[.,]\d+")
_GROUPED_BY_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}(?:(?:\.\d{3}){2,}|(?:\.\d{3})+,\d+)")
_GROUPED_WHOLE = re.compile(r"[+-]?[1-9]\d{0,2}(?:(?:,|\{,\}| |\\,|_|\.(?!000$))\d{3})+")
_UNIT = re.compile(
    r"(?<=\d) (?:(?:trainable |learnable )?param(?:eter)?s?|weights?|bias(?:es)?|steps?|sweeps?"
    r"|updates?|epochs?|iterations?|units?|neurons?|layers?|outputs?|pixels?|px|mistakes?|errors?"
    r"|multiplications?|states?|policies|moves?|nats|total)$",
    re.IGNORECASE,
)
# Arithmetic to the grammar, but seldom meant as that.
_TWO_READINGS = (
    (re.compile(r"\d\.\(\d+\)$"), "Write a recurring decimal as a fraction, or round it."),
    (re.compile(r"^\[-?\d+,\d+\]$"), "One value is wanted here, not a list."),
    (re.compile(r"\d(?: e[+-]|e [+-]|e[+-] )\d"), "Write a power of ten without spaces: 1.5e-3."),
    (re.compile(r"\.\d+ ?[*x] ?10-\d+$"), "Is this a power of ten? Write 1.5e-3 or 1.5*10^-3."),
    (re.compile(r"\d \+- ?[\d.,]+$"), "Give one value, without a margin."),
    (re.compile(r"^-?[\d.,/]+[\n\t]\s*[+-][\d.,/]+$"), "One value is wanted here, not a list."),
    (re.compile(r"(?<![\d.,])\d+ ?\\[dt]?frac ?\{?\d+\}?\{?\d\d?\}?$"), "Write a + or a * here."),
)
_WITH_ASIDE = re.compile(r"(-?[\d.,/]{1,40}%?) +\((-?[\d.,/]{1,40}%?)\)")


def read_number(text: str, whole: bool = False, plain: bool = False) -> float:
    """The value of a number or, unless `plain`, of arithmetic. `whole` allows `79,510`."""
    text = text.strip()
    if text[-1:].isalpha():
        text = _UNIT.sub("", text)
    if whole and _GROUPED_WHOLE.fullmatch(text):
        text = re.sub(r"[^\d+-]", "", text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    if _GROUPED.fullmatch(text):
        text = re.sub("[,']", "", text)
    elif _GROUPED_BY_POINTS.fullmatch(text):
        text = text.replace(".", "").replace(",", ".")
    elif _GROUPED_BY_SPACES.fullmatch(text):
        text = text.replace(" ", "").replace(",", ".")
    tree = parse(text)
    _refuse_two_readings(text)
    if plain and not _is_plain(tree):
        raise Unreadable("Work this out: a plain number or fraction is wanted.", text, 0)
    value = value_at(tree, {})
    if not abs(value) <= MAX_MAGNITUDE:
        raise Unreadable("This has no value: it is undefined or too large.", text, 0)
    return value


def _refuse_two_readings(text: str) -> None:
    for pattern, remedy in _TWO_READINGS:
        if found := pattern.search(text):
            raise Unreadable(remedy, text, found.start())
    if aside := _WITH_ASIDE.fullmatch(text):  # `0.73 (0.7311)` is no product
        first, second = (value_at(parse(number), {}) for number in aside.groups())
        if aside[1] != aside[2] and math.isclose(first, second, rel_tol=0.1, abs_tol=0.005):
            raise Unreadable("Give one value, or write * for a product.", text, aside.start(2))


def _is_plain(tree: Tree) -> bool:
    if tree[0] == "neg":
        return _is_plain(tree[1])
    if tree[0] == "/":
        return _is_plain(tree[1]) and tree[1][0] != "/" and tree[2][0] == "number"
    if tree[0] == "*" and tree[2][:2] == ("^", ("number", "10")):
        return _is_plain(tree[1]) and _is_plain(tree[2][2])
    return bool(tree[0] == "number")


def round_half_away(value: float, decimals: int) -> float:
    """Rounding as taught in school. The nudge makes 2.675 a tie although its float is below."""
    scale = 10.0**decimals
    scaled = abs(value) * scale
    if not scaled < 1e15:
        return value
    return math.copysign(math.floor(scaled + 0.5000001), value) / scale + 0.0


def terminates(value: float, decimals: int) -> bool:
    """Whether `value` has no more than so many decimals, floating-point dust aside."""
    scale = 10.0**decimals
    scaled = abs(value) * scale
    # round() goes through decimal digits, at several times the cost.
    return abs((scaled + 0.5) % 1 - 0.5) <= 1e-13 * (scaled if scaled > scale else scale)


def format_number(value: float, decimals: int | None = None) -> str:
    """`value` in full, or rounded to `decimals`; trailing zeros only where it was rounded."""
    if not math.isfinite(value):
        return str(value)
    if value == int(value):
        return str(int(value))
    if decimals is not None and not terminates(value, decimals):
        return f"{round_half_away(value, decimals) + 0.0:.{decimals}f}"
    if decimals is not None:
        value = round(value, decimals) + 0.0
    text = f"{value:.15g}"
    return f"{Decimal(text):f}" if "e" in text else text
