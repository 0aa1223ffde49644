import random
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_date, format_time

from grader import Record
from grader.intake.times import day_comes_first, read_timing

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def quiz(classroom):
    classroom.issue('timezone = "Europe/Berlin"')
    with Record(Path("hw3")) as record:
        return record.quiz


def test_spellings_of_one_time(quiz):
    spellings = [
        "17.02.2027 21:05:00",
        "17.2.2027 klo 21.05.00",
        "17/02/2027 21.05.00",
        "2/17/27 9:05 PM",
        "2027/02/17 9:05:00\u202fPM GMT+1",
        "2027/02/17 2:05:00 p.\xa0m. GMT-6",
        "2027/02/17 9:05:00 PM MEZ",
        "2027-02-17 20:05 UTC",
        "2027/02/17 下午 9:05:00",
        "2027. 2. 17 오후 9:05:00",
        "2027年 02月 17日(水曜日) 21:05",
        "Wednesday, 17 February 2027, 9:05 PM",
        "February 17th, 2027 at 9:05pm",
        "17-Feb-27 21:05",
        "Mittwoch, 17. Februar 2027, 21:05 Uhr",
        "mercredi 17 février 2027, 21h05",
        "miércoles, 17 de febrero de 2027, 21:05",
        "quarta-feira, 17 fev. 2027, 21:05",
        "среда, 17 февраля 2027, 21:05",
    ]
    expected = datetime(2027, 2, 17, 21, 5, tzinfo=BERLIN)
    assert [text for text in spellings if read_timing(text, quiz).time != expected] == []


def test_a_doubtful_time_is_never_guessed(quiz):
    doubtful = [
        "17.02.2027",
        "17 February 10:00",
        "yesterday 10:00",
        "17 listopada 2027, 10:00",  # November in Polish, October in Croatian
        "2027/02/17 9:05:00 CST",
        "2027/02/17 9:05:00 abends",
        "17/2/2570 10:00",
        "31.02.2027 10:00",
        "2027/02/17 21:05 AM",
    ]
    assert [text for text in doubtful if read_timing(text, quiz).unclear != text] == []
    assert [time.month for time in read_timing("2/3/2027 10:00", quiz).readings] == [3, 2]
    assert read_timing("środa, 17 listopada 2027, 10:00", quiz).time.month == 11


def test_one_date_settles_its_column():
    assert day_comes_first(["2/3/2027 10:00", "13/3/2027 10:00"]) is True
    assert day_comes_first(["2/3/2027 10:00", "2/13/2027 10:00"]) is False
    assert day_comes_first(["13/3/2027 10:00", "2/13/2027 10:00"]) is None


@pytest.mark.parametrize("locale", "en_US en_GB de fr es pt_BR it nl pl cs fi sv tr ru ko".split())
def test_written_times_are_read_rightly_or_not_at_all(quiz, locale):
    rng, read = random.Random(1), 0
    for _ in range(60):
        time = datetime(2027, 1, 1) + timedelta(minutes=rng.randrange(500_000))
        date = format_date(time, rng.choice(["full", "long", "medium"]), locale)
        timing = read_timing(f"{date}, {format_time(time, 'short', locale=locale)}", quiz)
        assert timing.time in (None, time.replace(tzinfo=BERLIN)), date
        read += timing.time is not None
    assert read >= 45
