"""The letters that are printed beside options, and answers that are given by letter."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from grader.answers.labelled import name_key
from grader.answers.spelling import fold
from grader.answers.unreadable import Unreadable

_DRESSING = re.compile(r"\b(?:options?|choices?|answers?|letters?|and|or)\b|[\s,;:.&/()\[\]{}*$]")
_WITH_TEXT = re.compile(r"\(?([A-Za-z])(?:[.):]| -| (?=\())\s*(\S.*)", re.DOTALL)
_CAPTION = re.compile(r"([A-Z])\. (.+)", re.DOTALL)


def by_letter(options: Sequence[str]) -> dict[str, str]:
    """Each letter's option, in the order printed.

    An option whose name is one of the letters takes that letter, so `B` never means two things.
    """
    if len(options) > len(ascii_uppercase):
        return {}
    letters = list(ascii_uppercase[: len(options)])
    names = {option: name_key(option).strip(".$").upper() for option in sorted(options)[::-1]}
    own = {name: option for option, name in names.items() if name in letters}
    rest = iter([option for option in options if option not in own.values()])
    return {letter: own.get(letter) or next(rest, "") for letter in letters}


def caption(letter: str, option: str) -> str:
    return option if option == letter else f"{letter}. {option}"


def from_captions(captions: Sequence[str]) -> tuple[tuple[str, ...], bool]:
    """The options, and whether they were printed with letters."""
    found = [_CAPTION.fullmatch(text) for text in captions]
    letters = [match[1] if match else text for match, text in zip(found, captions, strict=True)]
    if sorted(letters) != list(ascii_uppercase[: len(letters)]):
        return tuple(captions), False
    return tuple(m[2] if m else text for m, text in zip(found, captions, strict=True)), True


def read_letters(text: str, letters: Mapping[str, str]) -> tuple[str, ...]:
    """What `B`, `(b)`, `A and C`, `AC` or `B. down` names. Nothing, for any other text."""
    named = {name_key(fold(option)): option for option in letters.values()}
    if name_key(text) in named and "," not in text:
        return ()
    words = _DRESSING.sub(" ", text.lower()).split()
    if text.isupper() and text.isalpha():
        words = list(text.lower())
    if words and all(word.upper() in letters for word in words):
        return tuple(option for letter, option in letters.items() if letter.lower() in words)
    both = _WITH_TEXT.fullmatch(text)
    if both and both[1].upper() in letters:
        quoted = named.get(name_key(both[2])) or named.get(name_key(both[2].strip("().")))
        if quoted == letters[both[1].upper()]:
            return (quoted,)
        if quoted:
            raise Unreadable(f"“{quoted[:40]}” is not option {both[1].upper()}. Give just one.")
    return ()
