"""The staff's pages in real Chromium. Screenshots land in each test's tmp_path."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import grader

expect.set_options(timeout=30_000)
PAGES = {
    "term": "",
    "student": "/student?id=s002",
    "queue": "/review",
    "term-report": "/report",
    "gradebook": "/gradebook",
    "manage": "/manage",
    "class": "/q/hw2",
    "work": "/q/hw2/student?id=s001",
    "submissions": "/q/hw2/submissions?id=s001",
    "rivals": "/q/hw2/case?id=s001",
    "appeal": "/q/hw1/case?id=s002",
    "alike": "/q/hw2/review",
    "upload": "/q/hw2/upload",
    "decisions": "/q/hw1/decisions",
    "report": "/q/hw1/report",
}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """With a rival to the file of one student."""
    home = tmp_path_factory.mktemp("demo")
    grader.issue_demo(home)
    (home / "again.txt").write_text("quiz: hw2\nstudent: s001\n\n1a: 123\n")
    grader.grade_class(home / "issued", [home / "again.txt"], quiz="hw2")
    return home


@pytest.fixture
def term(demo, tmp_path):
    return shutil.copytree(demo, tmp_path / "demo") / "issued"


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_every_page_fits_and_has_no_violations(browser, term, launch, tmp_path, width, scheme):
    address, view = launch("serve", term), {"width": width, "height": 800}
    with grader.CourseRecord(term) as course:
        (tmp_path / "report.html").write_text(grader.term_report(course), encoding="utf-8")
    pages = {name: f"{address}/staff{path}" for name, path in PAGES.items()}
    with browser.new_context(viewport=view, color_scheme=scheme) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(address + grader.instructor_link(term))
        for name, url in (pages | {"file": (tmp_path / "report.html").as_uri()}).items():
            assert page.goto(url).ok, name
            page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
            page.evaluate("for (const d of document.querySelectorAll('details')) d.open = true")
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                problems.append(f"{name} is too wide")
            if (found := Axe().run(page)).violations_count:
                problems.append(f"{name}: {found.generate_report()}")
        assert not problems, "\n".join(problems)


def test_the_queue_is_cleared_by_keyboard_alone(browser, term, launch):
    address = launch("serve", term)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}{grader.instructor_link(term)}/review")
        for text, key, heading in (
            ("", "n", "Regrade request"),
            ("", "n", "Rival submissions"),
            ("2", "Enter", "Regrade request"),
        ):
            page.keyboard.type(text)
            with page.expect_event("load"):
                page.keyboard.press(key)
            expect(page.locator("form:focus h2")).to_have_text(heading)
        page.keyboard.type("2" + "0.25")  # the second choice, and then its points
        page.keyboard.press("Tab")
        page.keyboard.type("Not 1, and not nothing.\n")
        expect(page.locator("#list")).to_contain_text("Nothing waits")
    with grader.Record(term, "hw1") as record:
        override, reply = (line.event for line in grader.history(record, "s002")[-2:])
    assert (override.score, reply.reason) == (0.25, "Not 1, and not nothing.")
    scores = {g.student.id: g.score for g in grader.grade_class(term, quiz="hw2").grades}
    assert scores["s001"] == 0
