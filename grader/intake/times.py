"""Reads the column of times in a form's export. A doubtful one is never guessed at."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

from grader.model.quiz import Quiz

_TIME = re.compile(
    r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4}),?[ T]+(\d\d?):(\d\d)(?::(\d\d))?\s*([ap]m)?\s*(.*)", re.I
)
_OFFSET = re.compile(r"(?:GMT|UTC)? ?([+-])(\d\d?)(?::?(\d\d))?")
# A spreadsheet's count of days, with the time as its fraction.
_SERIAL = re.compile(r"[4-7]\d{4}[.,]\d+")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_DAY, _MONTH = r"(?P<day>\d\d?)", r"(?P<month>[a-z]{3})[a-z]*\.?"
_NAMED_MONTH = [
    re.compile(rf"(?:[a-z]+, )?{date},?[ -](?P<year>\d{{4}})(?P<rest>.*)", re.I)
    for date in (f"{_DAY}[ -]{_MONTH}", f"{_MONTH} {_DAY}")
]


def day_comes_first(column: Iterable[str]) -> bool | None:
    """Whether 1/2/2027 is in February, where some other date of the column settles it."""
    found = [m for text in column if (m := _TIME.fullmatch(text)) and len(m[1]) < 4]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    return None if day_first == month_first else day_first


def read_time(text: str, quiz: Quiz, day_first: bool | None) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if ":" in text:
            return quiz.localize(datetime.fromisoformat(text))
    if _SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return quiz.localize(datetime(1899, 12, 30) + timedelta(seconds=seconds))
    if not (match := _TIME.fullmatch(_with_numbered_month(text))):
        return None
    a, b, c, hour, minute, second = (int(x or 0) for x in match.group(1, 3, 4, 5, 6, 7))
    if len(match[1]) == 4:
        year, month, day = a, b, c
    elif day_first is None and a != b:
        return None
    else:
        year, (day, month) = c + 2000 * (c < 100), (a, b) if day_first else (b, a)
    if match[8]:
        hour = hour % 12 + 12 * (match[8].lower() == "pm")
    with suppress(ValueError, OverflowError):
        return _in_zone(datetime(year, month, day, hour, minute, second), match[9].upper(), quiz)
    return None


def _with_numbered_month(text: str) -> str:
    for pattern in _NAMED_MONTH:
        if (match := pattern.fullmatch(text)) and (name := match["month"].lower()) in _MONTHS:
            return f"{match['year']}-{_MONTHS.index(name) + 1}-{match['day']}{match['rest']}"
    return text


def _in_zone(time: datetime, zone: str, quiz: Quiz) -> datetime | None:
    if zone in ("UTC", "GMT", "Z"):
        return time.replace(tzinfo=UTC)
    if offset := _OFFSET.fullmatch(zone):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return time.replace(tzinfo=timezone(span if offset[1] == "+" else -span))
    local = quiz.localize(time)
    return local if zone in ("", local.tzname()) else None
