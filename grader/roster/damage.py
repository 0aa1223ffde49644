"""Notices what a spreadsheet or a wrong code page has done to a roster's names and IDs."""

import re
from contextlib import suppress
from itertools import pairwise

_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]*+[^\x00-\x7f\s](?:[A-Za-z]|[^\x00-\x7f\s])*")
_PUNCTUATION = "’‘“”„«»–—…´·°ºª€"
# Read as Windows-1252, another code page gives words that fit no one language of that page.
_ALPHABETS = (
    "äöüßé àâæçéèêëîïôœùûüÿ áéíñóúü àáâãçéêíóôõú àçèéìíïòóùúü åäæéöøü áæðéíóöúýþ áäéíóõöšúüýž"
).split()
_LOST = re.compile(r"\ufffd|\?\?|[^\W\d]\?[^\W\d]")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_IDS = {
    "rounded an ID to": r"\d(?:[.,]\d+)?E\+\d+|\d{15}0{2,}",
    "put separators into the ID": r"\d{1,3}([., '’])\d{3}(?:\1\d{3})+|\d{1,3},\d{3}",
    "made a date of an ID:": r"\d{4}-\d\d-\d\dT?[\d:]*|\d\d?[-/.]\d\d?[-/.]\d{4}"
    rf"|\d\d?-{_MONTH}(?:-\d\d)?|{_MONTH}-\d\d",
    "put an error in place of an ID:": r"(?:REF|VALUE|NUM|DIV/0)!|NAME\?",
}
_DAMAGED_ID = {what: re.compile(pattern) for what, pattern in _IDS.items()}


def garbled_word(text: str, data: bytes) -> str | None:
    """A word of `text`, as read from `data`, that cannot be what was written."""
    words = list(dict.fromkeys(_WORD.findall(text)))
    is_code_page = bool(words) and words[0].encode() not in data and b"\0" not in data
    for word in words:
        if _is_western(word):
            continue
        with suppress(UnicodeError):
            raw = word.encode("cp1252")
            # Bytes that decode are UTF-8 which was once opened as Windows-1252: MÃ¼ller.
            if is_code_page or raw.decode():
                return str(word)
    return None


def has_lost_letters(name: str) -> bool:
    """Saving in a code page puts ? for each letter that it lacks."""
    return bool(_LOST.search(name))


def damage_to(identifier: str) -> str | None:
    """What a spreadsheet has done to it, if anything."""
    return next((what for what, form in _DAMAGED_ID.items() if form.fullmatch(identifier)), None)


def _is_western(word: str) -> bool:
    letters = word.strip(_PUNCTUATION)
    accented = {c for c in letters.lower() if not c.isascii() and c not in _PUNCTUATION}
    if len(letters) > 2 and not any(map(str.isascii, letters)):
        return False
    if not letters.replace("ß", "").isupper() and any(
        c.isupper() and not c.isascii() and before.isalpha() for before, c in pairwise(letters)
    ):
        return False
    return len(letters) < 2 or any(accented <= set(alphabet) for alphabet in _ALPHABETS)
