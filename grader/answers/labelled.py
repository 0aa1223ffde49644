"""Reads entries that carry their names: `A: 1, B: 2`, `Q(A, left) = 3`, a pasted dict."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from grader.answers.lists import cut, mask, readings, unwrap
from grader.answers.spelling import bare_name
from grader.answers.unreadable import Unreadable

_ASSIGNS = re.compile(r"=>|->|↦|[:=]")
_BETWEEN = re.compile(r"[;\n\t]|,(?!\d+ *(?:[,;\n\t]|$))|(?<!\d),")
_CALL = re.compile(r"[^(\[]{1,12}[(\[](.*)[)\]]", re.DOTALL)
_SPACED_PAIR = re.compile(r"\S*[^\s+*/^-]( +)[^\s+*/^-]\S*")
_NUMBER_AND_LABEL = re.compile(r"-?\d+,\d+(,? +)[^\W\d][^\s,;]*")
_SLOPE = re.compile(r"(?:[d∂] ?\w{1,5} ?/ ?)?[d∂] ?(\w{1,20})")
_NOISE = re.compile(r"[\s\"'()\[\]]|(?<![^\s(,])\+(?=\d)")


def name_key(name: str) -> str:
    """What two spellings of a state, action or entry name have in common."""
    return bare_name(_NOISE.sub("", name)).casefold()


def has_labels(text: str) -> bool:
    return bool(_ASSIGNS.search(mask(text)))


def pairs(text: str) -> Iterator[tuple[str, str]]:
    """Each label with its value. The labels of nested dicts are joined."""
    pieces = cut(text, _ASSIGNS)
    if len(pieces) != len(_ASSIGNS.findall(mask(text))) + 1:
        raise Unreadable("Each name needs one value, as in A: 1, B: 2.", text, 0)
    label = pieces[0]
    for index, piece in enumerate(pieces[1:], 2):
        value, following = (piece, "") if index == len(pieces) else _value_and_label(piece)
        if not value:  # working, as in `A = 1 + 0.5 = 1.5`
            continue
        if value.startswith("{") and has_labels(unwrap(value)):
            yield from ((f"{label}, {inner}", x) for inner, x in pairs(unwrap(value)))
        else:
            yield label, value
        label = following


def _value_and_label(piece: str) -> tuple[str, str]:
    masked = mask(piece)
    if spaced := _NUMBER_AND_LABEL.fullmatch(masked):
        return piece[: spaced.start(1)], piece[spaced.end(1) :]
    if between := re.search(r"[;\n\t]", masked) or _BETWEEN.search(masked):
        return piece[: between.start()].strip(" ,"), piece[between.end() :].strip()
    if spaced := _SPACED_PAIR.fullmatch(masked):
        return piece[: spaced.start(1)], piece[spaced.end(1) :]
    return "", piece


def in_order(given: Sequence[tuple[str, str]], names: Sequence[str]) -> list[str]:
    """The values of `given`, put in the order of `names`."""
    places: dict[str, int | None] = {}
    for index, name in enumerate(names):
        places[name_key(name)] = None if name_key(name) in places else index
    places |= {name: index for index, name in enumerate(names) if places[name_key(name)] is None}
    values: dict[int, str] = {}
    for label, value in given:
        place = next((places[s] for s in _spellings(label) if places.get(s) is not None), None)
        if place is None:
            raise Unreadable(f"“{label[:40]}” is not one of: {'; '.join(names)}.")
        if values.setdefault(place, value) != value:
            raise Unreadable(f"{names[place]} is given twice.")
    if missing := [name for index, name in enumerate(names) if index not in values]:
        raise Unreadable(f"{len(names)} entries are wanted. Missing: {'; '.join(missing)}.")
    return [values[index] for index in range(len(names))]


def _spellings(label: str) -> Iterator[str]:
    """`label`, and the name within `V(A)`, `Q(s, left)` or `df/dx`."""
    yield label
    yield name_key(label)
    if call := _CALL.fullmatch(label):
        yield name_key(call[1])
        yield name_key(call[1].rpartition(",")[2])
    if slope := _SLOPE.fullmatch(label):
        yield name_key(slope[1])


def by_state(given: Sequence[tuple[str, str]], names: Sequence[str]) -> list[tuple[str, str]]:
    """Spreads each row such as `A: 1, 2` over the names (A, left) and (A, right)."""
    rows: dict[str, list[str]] = {}
    for name in names:
        rows.setdefault(name_key(name.rpartition(",")[0]), []).append(name)
    spread: list[tuple[str, str]] = []
    for label, value in given:
        row = rows.get(name_key(label), [])
        cells = next((r[0] for r in readings(unwrap(value)) if r and len(r[0]) == len(row)), None)
        spread += zip(row, cells, strict=True) if cells else [(label, value)]
    return spread


def counts_up(labels: Sequence[str]) -> bool:
    """Whether a student's own names, such as a1 and a2, are numbered in rising order."""
    indices = [[int(digits[:9]) for digits in re.findall(r"\d+", label)] for label in labels]
    return all(indices) and all(a < b for a, b in pairwise(indices))


def without_title(text: str, names: Sequence[str] = ()) -> str:
    """`text` without a leading `name =` that stands for the whole list."""
    signs = list(_ASSIGNS.finditer(mask(text)))
    if not signs:
        return text
    first, rest = signs[0], text[signs[0].end() :].strip()
    if len(signs) == 1:
        known = len(names) > 1 and name_key(text[: first.start()]) in map(name_key, names)
        return text if known and len(cut(rest, _BETWEEN)) == 1 and " " not in rest else rest
    # `w = w - g = [1, 2]` is working; `A = 1, B = 2` is a table.
    last = text[signs[-1].end() :].strip()
    middle = mask(text[first.end() : signs[-1].start()])
    return last if last[:1] in "[(" and not _BETWEEN.search(middle) else text
