"""Reads the times that forms and platforms write, in many languages. None is ever guessed at.

General date parsers fill in what is missing and pick an order for 2/3/2027, so only the words come
from a library: Babel, which holds Unicode's names of months, days and zones.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import cache, lru_cache
from typing import NamedTuple

from grader.model.quiz import Quiz

_LANGUAGES = (
    "ar bg ca cs da de el es es_419 et eu fi fr gl he hi hr hu id is it ja ko lt lv ms nb nl pl "
    "pt ro ru sk sl sr sr_Latn sv tr uk zh zh_Hant"
).split()
# Words between the numbers that Unicode's own patterns lack.
_FILLERS = "at t st nd rd th uhr um à às a las kl klo".split()
_GAP = re.compile(r"[\d\s.,:;/()'’،-]+")
_OFFSET = re.compile(r"(?:gmt|utc)? ?([+-])(\d\d?)(?::?(\d\d))?$")
_CLOCKS = [
    re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?!\d)"),
    re.compile(r"(?<= )(\d\d?)(?:\.| ?h ?)(\d\d)(?:\.(\d\d))?(?=\D*$)"),
]
_NUMBERED = re.compile(r"(?<![\d.])(?:20\d\d([-/.]) ?\d\d?\1 ?\d\d?|\d\d?([-/.])\d\d?\2\d{2,4})\b")
_YEAR = re.compile(r"(?<!\d)2\d{3}(?!\d)")
# A spreadsheet's count of days, with the time as its fraction.
_SERIAL = re.compile(r"[4-7]\d{4}[.,]\d+")
_MAX_LENGTH = 100


class Timing(NamedTuple):
    """A time; or else its text, and its readings with the day and with the month first."""

    time: datetime | None = None
    unclear: str = ""
    readings: tuple[datetime, ...] = ()


class _Words(NamedTuple):
    """What the words of a time say. `zone` is those that are left over."""

    language: str
    month: int | None
    # 0 for a.m. and 12 for p.m.
    half: int | None
    zone: str


def looks_like_time(text: str) -> bool:
    """Whether or not it can be read."""
    if len(text) > _MAX_LENGTH:
        return False
    is_written = _YEAR.search(text) and any(clock.search(text) for clock in _CLOCKS)
    return bool(is_written or _NUMBERED.search(text) or _SERIAL.fullmatch(text))


def day_comes_first(column: Iterable[str]) -> bool | None:
    """Whether 1/2/2027 is in February, where some other date of the column settles it."""
    found = (_NUMBERED.search(text[:_MAX_LENGTH]) for text in column)
    dates = [[int(n) for n in match[0].split(match[2])] for match in found if match and match[2]]
    day_first, month_first = (any(date[i] > 12 for date in dates) for i in (0, 1))
    return None if day_first == month_first else day_first


def read_timing(text: str, quiz: Quiz, day_first: bool | None = None) -> Timing:
    """A time with no zone is in the quiz's."""
    if not text:
        return Timing()
    orders = (True, False) if day_first is None else (day_first,)
    readings = [time for order in orders if (time := _read(text, quiz, order))]
    if len(set(readings)) == 1:
        return Timing(readings[0])
    return Timing(None, text[:40], tuple(readings))


def _read(text: str, quiz: Quiz, day_first: bool) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if ":" in text:
            return quiz.localize(datetime.fromisoformat(text))
    if _SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return quiz.localize(datetime(1899, 12, 30) + timedelta(seconds=seconds))
    if len(text) > _MAX_LENGTH:
        return None
    text = _folded(text)
    offset = _OFFSET.search(text)
    text = text[: offset.start()] if offset else text
    clock = next(filter(None, (pattern.search(text) for pattern in _CLOCKS)), None)
    if clock is None:
        return None
    date = f"{text[: clock.start()]} {text[clock.end() :]}"
    # The same word can be another month in another language, so all that fit must agree.
    for languages in (["en"], _LANGUAGES):
        times = set()
        for words in _meanings(_phrase(date), tuple(languages)):
            with suppress(ValueError, OverflowError):
                time = datetime(*_date(date, words.month, day_first), *_clock(clock, words.half))
                times.add(_in_zone(time, offset, words, quiz))
        if times:
            return times.pop() if len(times) == 1 else None
    return None


def _date(text: str, month: int | None, day_first: bool) -> tuple[int, int, int]:
    numbers = re.findall(r"\d+", text)
    if month:
        day, year = sorted(numbers, key=lambda number: len(number) == 4)
    elif len(numbers) == 3 and len(numbers[0]) == 4:
        year, named, day = numbers
    elif day_first or re.search(r"\d\. ?\d\d?\.", text):  # nobody writes month.day.year
        day, named, year = numbers
    else:
        named, day, year = numbers
    full_year = int(f"20{year}" if len(year) == 2 else year)
    if not 2000 <= full_year < 2100:
        raise ValueError("another calendar")
    return full_year, month or int(named), int(day)


def _clock(clock: re.Match[str], half: int | None) -> tuple[int, int, int]:
    hour, minute, second = (int(part or 0) for part in clock.groups())
    if half == 0 and hour > 12:
        raise ValueError("no such hour in the morning")
    return hour if half is None else hour % 12 + half, minute, second


def _in_zone(time: datetime, offset: re.Match[str] | None, words: _Words, quiz: Quiz) -> datetime:
    """An abbreviation counts only if it is the quiz's own, since CST is also China's."""
    if offset and not words.zone:
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return time.replace(tzinfo=timezone(span if offset[1] == "+" else -span))
    if not offset and words.zone in ("utc", "gmt", "z"):
        return time.replace(tzinfo=UTC)
    if not words.zone:
        return quiz.localize(time)
    from babel.dates import get_timezone_name

    # In the hour that comes twice, the zone's name says which.
    for local in (quiz.localize(time.replace(fold=fold)) for fold in (0, 1)):
        names = local.tzname(), get_timezone_name(local, "short", locale=words.language)
        if not offset and words.zone in (name.casefold() for name in names if name):
            return local
    raise ValueError("another zone")


@lru_cache(maxsize=1000)
def _meanings(phrase: str, languages: tuple[str, ...]) -> list[_Words]:
    if not phrase:
        return [_Words("en", None, None, "")]
    found = []
    for language in languages:
        rest = f" {phrase} "
        said: dict[str, int] = {}
        for name, kind, value in _vocabulary(language):
            while f" {name} " in rest and (kind not in said or kind == "other"):
                rest, said[kind] = rest.replace(f" {name} ", " ", 1), value
        if len(rest.split()) <= 1:
            found.append(_Words(language, said.get("month"), said.get("half"), rest.strip()))
    return found


@cache
def _vocabulary(language: str) -> list[tuple[str, str, int]]:
    """Each name with its kind and value, the longest first."""
    known = {(_phrase(name), kind, value) for name, kind, value in _names(language)}
    return sorted((entry for entry in known if entry[0]), key=lambda e: (-len(e[0]), e[1], e[2]))


def _names(language: str) -> Iterator[tuple[str, str, int]]:
    from babel import Locale
    from babel.dates import tokenize_pattern

    locale = Locale.parse(language)
    yield from [("am", "half", 0), ("pm", "half", 12), ("a m", "half", 0), ("p m", "half", 12)]
    yield from ((word, "other", 0) for word in _FILLERS)
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months[context][width].items():
                if not any(map(str.isdigit, name)):
                    yield name, "month", number
            yield from ((name, "other", 0) for name in locale.days[context][width].values())
            periods = locale.day_periods[context][width]
            yield from ((periods[p], "half", n) for p, n in (("am", 0), ("pm", 12)) if p in periods)
    for kind, value in tokenize_pattern(locale.date_formats["full"].pattern):
        if kind == "chars":
            yield str(value), "other", 0


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("−", "-")


def _phrase(text: str) -> str:
    return _GAP.sub(" ", _folded(text)).strip()
