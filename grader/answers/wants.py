"""Says in words what a part wants, and reads those words back.

The blank answer file carries these sentences, which is all that `grader check` needs.
"""

import re
from functools import lru_cache

from grader.answers.kinds import Choice, Choices, Formulas, Interval, Kind, Numeric, Policy, Text
from grader.answers.letters import from_captions

_TEXT = "a short text, in your own words"
_NUMERIC = re.compile(
    r"(?:a (?:whole )?number"
    r"|a vector of (?P<size>\d{1,4}) (?:whole )?numbers?(?: \((?P<names>.*)\))?"
    r"|a matrix of (?P<rows>\d{1,3}) rows? and (?P<columns>\d{1,3}) columns?(?: of whole numbers)?"
    r"|a table of (?:whole )?numbers for \((?P<keys>.*)\))"
    r"(?:, exact|, to (?P<decimals>\d\d?) decimals?)?(?P<plain>, worked out)?(?P<none>, or none)?"
)
_LISTED = re.compile(
    r"(?P<how>one|all that apply) of \((?P<options>.*)\)"
    r"|an action \((?>(?P<actions>.*?)\) for each of \()(?P<states>.*)\)"
    r"|a (?:formula|list of (?P<size>\d\d?) formulas) in (?P<variables>.*)"
)


def describe(kind: Kind) -> str:
    if isinstance(kind, Numeric):
        precision = "" if kind.whole else _precision(kind.decimals)
        return _shape(kind) + precision + ", worked out" * kind.plain + ", or none" * kind.or_none
    if isinstance(kind, Choice):
        return f"one of {_join(tuple(kind.captions.values()))}"
    if isinstance(kind, Choices):
        return f"all that apply of {_join(tuple(map(kind.captions.__getitem__, kind.options)))}"
    if isinstance(kind, Policy):
        return f"an action {_join(kind.actions)} for each of {_join(kind.states)}"
    if isinstance(kind, Text):
        return _TEXT
    if isinstance(kind, Interval):
        return "an interval such as (0, 1]" + _precision(kind.decimals)
    what = "a formula" if kind.size is None else f"a list of {kind.size} formulas"
    return f"{what} in {', '.join(kind.names)}"


@lru_cache(maxsize=256)
def described(text: str) -> Kind | None:
    """A kind that reads answers just as the one that `text` describes."""
    if text == _TEXT:
        return Text()
    if text.startswith("an interval"):
        return Interval()
    if match := _NUMERIC.fullmatch(text):
        names = _split(match["names"] or match["keys"])
        sizes = [int(n) for n in match.group("size", "rows", "columns") if n]
        return Numeric(
            shape=(len(names),) if names else tuple(sizes),
            decimals=int(match["decimals"]) if match["decimals"] else None,
            whole="whole number" in text.partition("(")[0],
            plain=bool(match["plain"]),
            names=names,
            table=bool(match["keys"]),
            or_none=bool(match["none"]),
        )
    if not (match := _LISTED.fullmatch(text)):
        return None
    if match["how"]:
        return (Choice if match["how"] == "one" else Choices)(
            *from_captions(_split(match["options"]))
        )
    if match["actions"]:
        return Policy(_split(match["states"]), _split(match["actions"]))
    variables = tuple((name, "real") for name in match["variables"].split(", "))
    return Formulas(variables, size=int(match["size"]) if match["size"] else None)


def _shape(kind: Numeric) -> str:
    number = "whole number" if kind.whole else "number"
    if not kind.shape:
        return f"a {number}"
    if kind.table:
        return f"a table of {number}s for {_join(kind.names)}"
    if len(kind.shape) == 1:
        names = f" {_join(kind.names)}" if kind.names else ""
        return f"a vector of {_count(kind.shape[0], number)}{names}"
    size = f"{_count(kind.shape[0], 'row')} and {_count(kind.shape[1], 'column')}"
    return f"a matrix of {size}" + " of whole numbers" * kind.whole


def _precision(decimals: int | None) -> str:
    return ", exact" if decimals is None else f", to {_count(decimals, 'decimal')}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def _join(names: tuple[str, ...]) -> str:
    return f"({'; '.join(names)})"


def _split(text: str | None) -> tuple[str, ...]:
    return tuple(text.split("; ")) if text else ()
