"""Reads the numbers of a vector, matrix or table whose shape is known."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

from grader.answers import labelled, lists
from grader.answers.numbers import read_number
from grader.answers.unreadable import Unreadable, WrongSize

MAX_ENTRIES = 1000

_NUMBER = r"-?\d{1,15}(?:\.\d{1,20})?"
_ROW = rf"\[{_NUMBER}(?:, {_NUMBER})*\]"
_TIDY = re.compile(rf"{_ROW}|\[{_ROW}(?:, {_ROW})*\]", re.ASCII)
_LINES = re.compile(r"[;\n]")
_LINES_AND_COMMAS = re.compile(r"[;\n]|, ")
_DECIMAL_COMMA = re.compile(r"\d,\d")
_MAX_ARITHMETIC = 3000


def read_array(
    text: str, shape: tuple[int, ...], names: Sequence[str], whole: bool, plain: bool
) -> tuple[float, ...]:
    """The entries, row by row. Only the shape, which the sheet prints, guides the reading."""
    size = math.prod(shape)
    if _TIDY.fullmatch(text):  # as the sheet saves it and NumPy prints it, which is most answers
        tidy = [row.split(",") for row in text.strip("[]").split("], [")]
        if [len(row) for row in tidy] == [shape[-1]] * (size // shape[-1]):
            return tuple([float(cell) for row in tidy for cell in row])
    text = lists.undress(text)[0] if text[:1] == "$" else text
    text, transposed = lists.undress(labelled.without_title(text, names))
    if labelled.has_labels(text):
        cells = _named_cells(text, names)
        if len(cells) == size:
            return _numbers(cells, whole, plain)
        raise Unreadable(f"{_wanted(shape)}, and this has {len(cells)}.")
    if len(names) > 1 and (cells := _named_columns(text, names)):
        return _numbers(cells, whole, plain)
    usual: lists.Rows = []
    failure: Unreadable | None = None
    for rows in lists.readings(text):
        usual = usual or rows
        if fitting := _fit(rows, shape, transposed):
            try:
                return _numbers(fitting, whole, plain)
            except Unreadable as error:
                failure = failure or error
    if failure:
        raise failure
    cells = [cell for row in usual for cell in row]
    if len(cells) > MAX_ENTRIES:
        raise Unreadable(f"{_wanted(shape)}, and this has {len(cells):,}.")
    found = f"{len(cells)}"
    if len(shape) == 2:
        found = "rows of " + ", ".join(str(len(row)) for row in usual[:12]) if usual else "none"
    reason = f"{_wanted(shape)}, and this has {found}."
    if len(cells) > size and _DECIMAL_COMMA.search(text):
        reason += " If a comma is a decimal comma, part the entries with semicolons: 1,5; 2."
    raise WrongSize(reason, _numbers(cells, whole, plain))


def _wanted(shape: tuple[int, ...]) -> str:
    if len(shape) == 2:
        return f"A matrix of {shape[0]} × {shape[1]} (rows × columns) is wanted"
    return "1 entry is wanted" if shape == (1,) else f"{shape[0]} entries are wanted"


def _fit(rows: lists.Rows, shape: tuple[int, ...], transposed: bool) -> list[str] | None:
    cells = [cell for row in rows for cell in row]
    if len(cells) != math.prod(shape):
        return None
    if len(shape) == 1 or 1 in shape:
        return cells
    if len(rows) == 1 or len(rows) == len(cells):
        return None if transposed else cells
    height, width = shape[::-1] if transposed else shape
    if len(rows) != height or any(len(row) != width for row in rows):
        return None
    return [cell for row in zip(*rows, strict=True) for cell in row] if transposed else cells


def _named_columns(text: str, names: Sequence[str]) -> list[str]:
    """The values of `A 1, B 2`, or of a spreadsheet's column of names beside one of values."""
    for separator in (_LINES, _LINES_AND_COMMAS):
        rows = [row.rsplit(None, 1) for row in lists.cut(text, separator)]
        if len(rows) == len(names) and all(len(row) == 2 for row in rows):
            with suppress(Unreadable):
                return labelled.in_order([(name, value) for name, value in rows], names)
    return []


def _named_cells(text: str, names: Sequence[str]) -> list[str]:
    given = list(labelled.pairs(text))
    known = set(map(labelled.name_key, names))
    numbered = labelled.counts_up([label for label, _ in given])
    try:
        return labelled.in_order(given, names)
    except Unreadable:
        # Names of the student's own, such as a1, a2, can only mean the order they count in.
        if numbered and not any(labelled.name_key(label) in known for label, _ in given):
            return [value for _, value in given]
        if names:
            raise
        raise Unreadable("Give just the entries, in order, as in [1, 2, 3].") from None


def _numbers(cells: list[str], whole: bool, plain: bool) -> tuple[float, ...]:
    if sum(len(cell) for cell in cells if cell.strip("0123456789.-")) > _MAX_ARITHMETIC:
        raise Unreadable(f"A list may hold at most {_MAX_ARITHMETIC:,} characters of arithmetic.")
    values = []
    for index, cell in enumerate(cells, 1):
        try:
            values.append(read_number(cell.strip("\"'"), whole, plain))
        except Unreadable as error:
            raise Unreadable(f"Entry {index}: {error}") from None
    return tuple(values)
