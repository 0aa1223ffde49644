"""Finds the line on which a TOML file sets a key, which tomllib does not keep."""

import re
from collections import Counter
from collections.abc import Sequence

Place = Sequence[str | int]

_TABLE = re.compile(r"\s*(\[\[?)\s*([A-Za-z_\"'][^\],]*)\]\]?\s*(?:#.*)?")
_KEY = re.compile(r"\s*([\w\"'. -]+?)\s*=")


def line_of(text: str, place: Place) -> int | None:
    """The line of a place such as ("question", 2, "points"), or of the nearest one around it."""
    lines: dict[tuple[str | int, ...], int] = {}
    counts: Counter[str] = Counter()
    table: tuple[str | int, ...] = ()
    quoted = False
    for number, line in enumerate(text.split("\n"), 1):
        if not quoted and (match := _TABLE.fullmatch(line)):
            first, *rest = _names(match[2])
            counts[first] += match[1] == "[[" and not rest
            table = (first, counts[first] - 1, *rest) if counts[first] else (first, *rest)
            lines.setdefault(table, number)
            lines.setdefault((first,), number)
        elif not quoted and (match := _KEY.match(line)):
            lines.setdefault((*table, *_names(match[1])), number)
        quoted ^= bool((line.count('"""') + line.count("'''")) % 2)
    around = (tuple(place[:size]) for size in range(len(place), 0, -1))
    return next((lines[key] for key in around if key in lines), None)


def _names(dotted: str) -> list[str]:
    return [name.strip(" \"'") for name in dotted.split(".")]
