"""Puts a list that has no reading as it stands into plainer notation.

The reader takes the first respelling that comes to the size which the sheet asks for.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from grader.answers import lists
from grader.answers.remarks import could_change_value
from grader.answers.tokens import FUNCTIONS
from grader.answers.vocabulary import is_known, without_units

_BY = re.compile(
    r"(?<=\d) ?(?:[xX*@]|\\times|-?by-?) ?(?=\d)|(?<=[a-z]) (?:[x*] )?(?=\d+ ?[x*])"
    r"|,? (?:each of|each|of size|of|with) "
)
_ROW_ENDS = re.compile(r" //? |\||(?<=[\])]) ?(?:->|→) ?(?=[\[(])")
_NEXT = re.compile(r" ?(?:->|→) ?|,? then ")
_LAST_ZERO = re.compile(r"(?<=\d)(?:[,;]? |\n)0(?=[\])]?$)")
_NOTES = re.compile(r" \((?:no (?:change|update)|unchanged|same)\)")
_SAME_FOR_ALL = re.compile(
    r"(?:all|always)(?: are| =|:)? (\S+)|(\S+) (?:for all|everywhere|in all states)", re.IGNORECASE
)
# A number or bracket, or else a word. It matches text whose brackets are masked.
_PIECE = re.compile(r"(?P<value>[-+]?[\d.][\d./%]*|\0+)|[^\W\d][^\s,;:=]*")


def respellings(
    text: str, size: int, whole: bool, table: bool, words: Sequence[str]
) -> Iterator[str]:
    yield lists.with_gaps(text)
    bare = without_units(text, words)
    if bare.endswith(("]", ")")):
        yield bare
    if whole:  # a shape, such as 7 by 13 by 13
        yield _BY.sub(", ", text)
        yield _BY.sub(", ", bare)
    if table:  # the terminal state's value
        yield _LAST_ZERO.sub("", text)
    yield _NOTES.sub("", text)
    yield _ROW_ENDS.sub(";", text)
    if len(stages := lists.cut(text, _NEXT)) == size:
        yield "; ".join(stages)
    if value := same_for_all(text):
        yield "; ".join([value] * size)
    yield _punctuated(text, words)


def same_for_all(text: str) -> str:
    """The value in `all 0` or `left everywhere`."""
    said = _SAME_FOR_ALL.fullmatch(text)
    return re.sub("^zeroe?s?$", "0", said[1] or said[2]) if said else ""


def _punctuated(text: str, words: Sequence[str]) -> str:
    """`A 1 2 B 3 4` as `A: 1 2; B: 3 4`: each run of words labels the numbers after it."""
    pieces = list(_PIECE.finditer(lists.mask(text)))
    labels = [piece[0] for piece in pieces if not piece["value"]]
    if could_change_value(text) or any(label in FUNCTIONS for label in labels):
        return text
    if len(labels) == 1 and not is_known(labels[0], words):
        return text
    last_value = max((piece.start() for piece in pieces if piece["value"]), default=0)
    for before, after in reversed(list(pairwise(pieces))):
        between = text[before.end() : after.start()]
        if after.start() > last_value or between.strip(" ,") or not between:
            continue
        if bool(before["value"]) != bool(after["value"]):
            sign = "; " if before["value"] else ": "
            text = text[: before.end()] + sign + text[after.start() :]
    return text
