import os
import shutil
from datetime import datetime

import pytest
import time_machine
from classroom import Course

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = os.environ.get("CHROMIUM") or next(found, None)
    if path is None:
        pytest.skip("Chromium is not installed; put it on PATH or in CHROMIUM")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def classroom(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    return Course()


@pytest.fixture
def clock():
    """`clock("2027-02-01T12:00Z")` sets the time, which then runs on."""
    with time_machine.travel(datetime.fromisoformat("2027-02-01T12:00Z")) as traveller:
        yield lambda time: traveller.move_to(datetime.fromisoformat(time).timestamp())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing: {report.longrepr}"
    return report
