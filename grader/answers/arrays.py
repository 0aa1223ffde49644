"""Reads the numbers of a vector, matrix or table whose shape is known."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

from grader.answers import labelled, lists
from grader.answers.numbers import read_number
from grader.answers.unreadable import MAX_MAGNITUDE, Unreadable, WrongSize

MAX_ENTRIES = 1000

_NUMBER = r"-?\d{1,15}(?:\.\d{1,20})?"
_ROW = rf"\[{_NUMBER}(?:, {_NUMBER})*\]"
_TIDY = re.compile(rf"{_ROW}|\[{_ROW}(?:, {_ROW})*\]", re.ASCII)
_LINES = re.compile(r"[;\n]")
_LINES_AND_COMMAS = re.compile(r"[;\n]|, ")
_DECIMAL_COMMA = re.compile(r"\d,\d")
_ZERO_AFTER_COMMA = re.compile(r"\d,0\d")
_AND = re.compile(r"[,;]? and ")
_BULLETS = re.compile(r"- [\d.,/]+(?:\n *- [\d.,/]+)+")
_DIMENSIONS = re.compile(r"\d{1,15}(?: ?(?:[xX*]|\\times) ?\d{1,15})+")
_HEADINGS = re.compile(r"[,;\s]+")
_MATLAB_SCALE = re.compile(r"(1\.0e[+-]\d\d) \* *\n")
# These two match text whose brackets are masked.
_FACTOR = re.compile(
    r"(-|-?(?:[\d./]{1,20}|½|\0{1,20}(?= ?\*)|\\[dt]?frac\0{1,20}(?= ))) ?\*? ?(\0+)"
)
_DIVISOR = re.compile(r"(\0+) ?/ ?([\d.]{1,20})")
_LISTED = re.compile(r"[;\t\n]|, |[\d.] +-?[\d.]|\[[^,]{1,40},|,[^,]{1,40},")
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
    if lists.has_far_more(text, size):
        raise Unreadable(f"{_wanted(shape)}, and this has far more.")
    text = lists.without_keywords(text).replace("$", "").strip()
    if "and" in text and not any(" and " in name for name in names):
        text = _AND.sub(", " if ";" not in text else "; ", text)
    if len(names) > 1 and (cells := _under_heading(text, names)):
        return _numbers(cells, whole, plain)
    text, transposed = lists.undress(labelled.without_title(text, names))
    if size > 2 and len(text) == size and not text.strip("01"):  # a truth table as a bit string
        return tuple(map(float, text))
    if whole and _DIMENSIONS.fullmatch(text) and len(sides := re.findall(r"\d+", text)) == size:
        return tuple(map(float, sides))
    if _BULLETS.fullmatch(text):
        raise Unreadable("Are these dashes minus signs? Write -1 with no space, or leave them out.")
    if size > 1 and not plain and (scaled := _scaled(text)):
        factor, text = scaled
        text, transposed_inside = lists.undress(text)
        entries = _read_cells(text, transposed != transposed_inside, shape, names, whole, plain)
        scale = read_number(factor)
        if abs(scale) * max(map(abs, entries)) > MAX_MAGNITUDE:
            raise Unreadable(f"Numbers may be at most {MAX_MAGNITUDE:g}.")
        return tuple(scale * entry + 0.0 for entry in entries)
    return _read_cells(text, transposed, shape, names, whole, plain)


def _scaled(text: str) -> tuple[str, str] | None:
    """The factor and the list in `0.5*[1, 2]`, `[1, 2]/2`, or MATLAB's `1.0e-03 *` above rows."""
    if matlab := _MATLAB_SCALE.match(text):
        return matlab[1], text[matlab.end() :]
    masked = lists.mask(text)
    if (before := _FACTOR.fullmatch(masked)) and _LISTED.search(text, before.start(2)):
        factor = text[: before.end(1)]
        return factor + "1" if factor == "-" else factor, text[before.start(2) :]
    if (after := _DIVISOR.fullmatch(masked)) and _LISTED.search(text, 0, after.end(1)):
        return f"1/{after[2]}", text[: after.end(1)]
    return None


def _under_heading(text: str, names: Sequence[str]) -> list[str]:
    """The values of `(w1, w0) = (2, 1)`, or of a spreadsheet's row below a row of names."""
    heading, *rest = re.split(r"[=\n]", text, maxsplit=1)
    if not rest or not any(separator in heading for separator in ",;\t "):
        return []
    with suppress(Unreadable):
        labels = lists.cut(lists.undress(heading)[0], _HEADINGS)
        order = labelled.in_order([(label, str(i)) for i, label in enumerate(labels)], names)
        for rows in lists.readings(lists.undress(labelled.without_title(rest[0].strip()))[0]):
            if cells := _fit(rows, (len(labels),), False):
                return [cells[int(place)] for place in order]
    return []


def _read_cells(
    text: str,
    transposed: bool,
    shape: tuple[int, ...],
    names: Sequence[str],
    whole: bool,
    plain: bool,
) -> tuple[float, ...]:
    size = math.prod(shape)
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
        if _splits_decimals(text, rows):
            continue
        if fitting := _fit(rows, shape, transposed):
            try:
                return _numbers(fitting, whole, plain)
            except Unreadable as error:
                failure = failure or error
    if failure:
        raise failure
    cells = [cell for row in usual for cell in row]
    if len(cells) == size and _splits_decimals(text, usual):
        raise Unreadable(f"{_wanted(shape)}. Write decimals with a point, as in [1.5, 2].")
    if len(cells) > MAX_ENTRIES:
        raise Unreadable(f"{_wanted(shape)}, and this has {len(cells):,}.")
    found = f"{len(cells)}"
    if len(shape) == 2:
        found = "rows of " + ", ".join(str(len(row)) for row in usual[:12]) if usual else "none"
    reason = f"{_wanted(shape)}, and this has {found}."
    if len(cells) > size and _DECIMAL_COMMA.search(text):
        reason += " If a comma is a decimal comma, part the entries with semicolons: 1,5; 2."
    raise WrongSize(reason, _numbers(cells, whole, plain))


def _splits_decimals(text: str, rows: lists.Rows) -> bool:
    """Whether `rows` has cut the likes of `0,05` or `1,5; 2` at a decimal comma."""
    if not _DECIMAL_COMMA.search(text) or any("," in cell for row in rows for cell in row):
        return False
    ragged = ";" in text and len(set(map(len, rows))) > 1
    return ragged or bool(_ZERO_AFTER_COMMA.search(text))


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
                return labelled.in_order([(name.rstrip("→ "), x) for name, x in rows], names)
    return []


def _named_cells(text: str, names: Sequence[str]) -> list[str]:
    given = list(labelled.pairs(text))
    if len(given) < len(names):
        given = labelled.by_state(given, names)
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
