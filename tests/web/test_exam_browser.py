"""A supervised exam in Chromium. Each laptop is a browser of its own."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from exam_room import KEYS, PROCTOR, SHEET
from tabs import ChromiumTab

CATCH_UP = "dispatchEvent(new Event('online'))"


@pytest.fixture
def site(room):
    return room


@pytest.fixture
def laptop(browser, room, network):
    contexts = []

    def opened(link=None, path=SHEET, clock=None):
        contexts.append(browser.new_context())
        if clock:
            contexts[-1].clock.set_system_time(clock)
        tab = ChromiumTab(contexts[-1])
        tab.go(network.address + (link or room.link("ada")))
        tab.go(network.address + path)
        return tab

    yield opened
    for context in contexts:
        context.close()


def start(tab, room):
    tab.type("[name=code]", room.code() + "\n")
    tab.says("left", "#countdown")
    return tab


def test_a_whole_exam(room, laptop):
    room.at(-1)
    tab = laptop()
    tab.says("This opens at")
    room.at(0)
    tab.run(CATCH_UP)
    tab.says("press Start")
    assert Axe().run(tab.page).violations_count == 0
    start(tab, room).saves("1a", KEYS["1a"])
    assert Axe().run(tab.page).violations_count == 0
    assert tab.page.inner_text("#countdown-voice") == ""

    room.at(55.5)
    tab.run(CATCH_UP)
    tab.says("5 minutes left.", "#countdown-voice")
    proctor = laptop(room.instructor, PROCTOR)
    proctor.says("4:30", "#seats")
    assert Axe().run(proctor.page).violations_count == 0
    proctor.type("[name=minutes]", "10\n")
    proctor.says("14:30", "#seats")
    tab.run(CATCH_UP)
    tab.says("14:", "#countdown")

    room.at(71)
    tab.run(CATCH_UP)
    tab.says("Your time is up. Your draft was handed in for you.")
    proctor.says("Finished", "#seats")
    assert room.score("ada") == 3


def test_a_laptop_dies_and_is_replaced(room, laptop):
    first = start(laptop(), room)
    first.saves("1a", KEYS["1a"])
    room.at(20)
    second = laptop()
    second.says("running on another device")
    start(second, room).has("1a", KEYS["1a"])
    assert second.page.inner_text("#countdown")[:2] in ("40", "39")
    first.type("#answer-1a", "9")
    first.says("no longer signed in", "#saved")
    assert "Changed device" in room.seats()[0]
    room.at(61)
    assert room.score("ada") == 3


def test_a_network_cut_across_the_end_loses_nothing_saved_and_keeps_the_rest(room, laptop, network):
    tab = start(laptop(), room)
    tab.saves("1a", "8642")
    room.at(59)
    network.is_cut = True
    tab.type("#answer-1a", ".75")
    tab.says("Not saved", "#saved")
    room.at(63)
    network.is_cut = False
    tab.says("Your time is up")
    assert [entry.answers for entry in room.attempts("ada", "exam")] == [{"1a": "8642"}]

    room.post(room.instructor, PROCTOR, {"student": "ada", "minutes": "2"})
    tab.run(CATCH_UP)
    tab.has("1a", KEYS["1a"])
    tab.says("Draft saved", "#saved")
    room.at(66)
    assert room.score("ada") == 3


@pytest.mark.parametrize("clock", ["2001-01-01T00:00:00", "2027-02-01T10:59:00"])
def test_the_students_own_clock_plays_no_part(room, laptop, clock):
    tab = start(laptop(clock=clock), room)
    tab.page.clock.set_system_time("2030-01-01T00:00:00")
    tab.saves("1a", KEYS["1a"])
    assert tab.page.inner_text("#countdown")[:2] in ("60", "59")
    room.at(61)
    assert room.score("ada") == 3


def test_a_tab_on_another_quiz_says_why_it_cannot_save(room, laptop):
    tab = laptop(path="/q/hw")
    start(laptop(), room)
    tab.type("#answer-1a", "9")
    tab.says("closed while your exam runs", "#saved")
