"""No typed answer is lost, in Chromium and in Firefox. Parts 3a and 3b are plain boxes."""

import os
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from selenium import webdriver
from tabs import ChromiumTab, FirefoxTab

from grader.store.record import Record
from grader.web.links import student_links

QUIET = {"network.captive-portal-service.enabled": False, "network.proxy.type": 0}
QUIET |= {"network.connectivity-service.enabled": False, "media.gmp-manager.updateEnabled": False}


@pytest.fixture(scope="session")
def firefox():
    binary, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not (binary and driver):
        pytest.skip("Firefox and geckodriver are not installed; run make tools")
    options = webdriver.FirefoxOptions()
    # conda-forge puts the program itself in a folder beside its name.
    packaged = Path(binary).with_name("FirefoxApp") / "firefox"
    options.binary_location = str(packaged) if packaged.exists() else binary
    options.add_argument("-headless")
    for name, value in QUIET.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(driver, env=os.environ | {"MOZ_CRASHREPORTER_DISABLE": "1"})
    with webdriver.Firefox(options, service) as running:
        yield running


@pytest.fixture
def site(make_site, request):
    return make_site(getattr(request, "param", ""))


@pytest.fixture(params=["chromium", "firefox"])
def open_tab(request, site, network):
    """Opens a student's link in a new tab of one browser."""
    if request.param == "chromium":
        kind, owner = ChromiumTab, request.getfixturevalue("browser").new_context()
    else:
        kind, owner = FirefoxTab, request.getfixturevalue("firefox")

    def opened(student="ada"):
        tab = kind(owner)
        tab.go(network.address + site.link(student))
        return tab

    yield opened
    if request.param == "chromium":
        owner.close()
    else:
        for handle in owner.window_handles[1:]:
            owner.switch_to.window(handle)
            owner.close()


def draft(site, student="ada"):
    with Record(site.folder) as record:
        return record.drafts.of(student, 1)


def save_elsewhere(site, answers):
    assert site.post(site.link("ada"), "/read", answers).status_code == 200


def test_an_old_tab_erases_nothing_and_catches_up(site, open_tab):
    old = open_tab()
    save_elsewhere(site, {"3a": "x1", "1a": "[0, 1, 2, 3]"})
    old.saves("3b", "x2")
    old.has("3a", "x1")
    assert old.run("[...document.querySelectorAll('#part-1a .cell')].map(c => c.value)") == [
        *"0123"
    ]
    assert draft(site) == {"1a": "[0, 1, 2, 3]", "3a": "x1", "3b": "x2"}


def test_submit_in_an_old_tab_hands_in_the_newer_answers_after_asking(site, open_tab):
    old, keys = open_tab(), site.keys("ada")
    save_elsewhere(site, keys)
    old.click("button[value=submit]")
    old.says("Changed in another tab")
    assert site.attempts() == []
    old.click("button[value=submit]")
    old.says("Your receipt")
    assert [attempt.answers for attempt in site.attempts()] == [keys]


def test_a_tab_that_reconnects_offers_its_answer_and_replaces_none(site, network, open_tab):
    tab = open_tab()
    network.is_cut = True
    tab.type("#answer-3a", "x1")
    tab.says("Not saved", "#saved")
    save_elsewhere(site, {"3a": "x2"})
    network.is_cut = False
    tab.says("x1", ".rival")
    tab.has("3a", "x2")
    assert draft(site) == {"3a": "x2"}
    tab.reload()
    tab.click(".rival button")
    tab.says("Draft saved", "#saved")
    assert draft(site) == {"3a": "x1"}


def test_enter_reload_and_back_keep_the_answers_and_the_place(site, open_tab):
    tab = open_tab()
    tab.saves("3a", "x1\n")
    tab.saves("3b", "x2")
    tab.reload()
    tab.until("document.activeElement.name === '3b'")
    tab.click("button[value=submit]")
    tab.says("No answer: 1a")
    tab.back()
    tab.has("3b", "x2")
    assert draft(site) == {"3a": "x1", "3b": "x2"} and site.attempts() == []


def test_what_is_typed_offline_outlives_the_tab(site, network, open_tab):
    tab = open_tab()
    assert not tab.asks_before_closing()
    network.is_cut = True
    tab.type("#answer-3a", "x1")
    tab.says("kept in this browser", "#saved")
    assert tab.asks_before_closing()
    tab.close()
    assert draft(site) == {}
    tab = open_tab()
    tab.has("3a", "x1")
    network.is_cut = False
    tab.says("Draft saved", "#saved")
    assert draft(site) == {"3a": "x1"} and tab.run("localStorage.length") == 0


def test_a_save_that_hangs_stops_no_later_one(site, network, open_tab):
    tab = open_tab()
    network.hangs = True
    tab.type("#answer-3a", "x1")
    while not draft(site):  # it is stored, but the page never hears so
        tab.run("0")
    tab.saves("3a", " + x2")
    assert draft(site) == {"3a": "x1 + x2"} and not tab.holds("document.querySelector('.rival')")


def test_typing_under_a_revoked_link_is_there_under_the_new_one(site, open_tab):
    tab = open_tab()
    student_links(site.folder, revoke=["ada"])
    tab.type("#answer-3a", "x1")
    tab.says("no longer signed in", "#saved")
    tab.close()
    open_tab().says("Draft saved", "#saved")
    assert draft(site) == {"3a": "x1"}


def test_an_old_tab_never_writes_into_the_next_persons_draft(site, open_tab):
    ada, bo = open_tab("ada"), open_tab("bo")
    ada.type("#answer-3a", "x1")
    ada.says("no longer signed in", "#saved")
    bo.reload()
    bo.has("3a", "")
    assert draft(site, "bo") == draft(site) == {}
    open_tab("ada")
    ada.saves("3b", "x2")
    assert draft(site) == {"3a": "x1", "3b": "x2"} and draft(site, "bo") == {}


LATE = 'due = 2027-02-01T12:00:01\ntimezone = "UTC"\n[policy]\nlate_days = 1\nlate_penalty = 0.2\n'


@pytest.mark.parametrize("site", [LATE], indirect=True, ids=["late"])
def test_an_open_page_follows_the_deadline_and_its_draft_is_handed_in(site, open_tab):
    tab = open_tab()
    tab.says("Taken until Tue 02 Feb")
    site.now += timedelta(days=1)
    tab.says("1 day late. It loses 20%")
    tab.saves("3a", "x1")
    site.now += timedelta(seconds=3)
    tab.says("Your draft was handed in for you")
    assert tab.run("document.querySelector('button[value=submit]').hidden")
    assert [attempt.answers for attempt in site.attempts()] == [{"3a": "x1"}]
