import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from site_visitor import Site

QUESTION = '[[question]]\nexercise = "mdp.return"\ngivens = { rewards = [1, 4], gamma = 0.5 }\n'
COURSE = """id = "cs540"
title = "CS 540"
timezone = "UTC"
roster = "roster.csv"

[[group]]
name = "Homework"
weight = 40
quizzes = ["hw1.toml", "hw2.toml", "hw3.toml", "hw4.toml"]

[[group]]
name = "Exams"
weight = 60
quizzes = ["mid.toml", "final.toml"]
"""
HEADS = {
    "hw1": "due = 2021-02-02",
    "hw2": "due = 2021-02-03",
    "mid": "due = 2021-02-04",
    "hw3": "due = 2999-03-01",
    "hw4": "due = 2999-02-01\n[policy]\nlate_days = 2\nlate_penalty = 0.1",
    "final": "opens = 2999-05-01\ndue = 2999-05-02",
}


@pytest.fixture
def term(classroom):
    """Ann has 1 of 2 in hw1, and 2 of 2 in mid and in hw2, whose marks are held back."""
    classroom.write("roster.csv", "id,name\nann,Ann Lee\nbob,Bob Ray\n")
    for name, head in HEADS.items():
        classroom.write(f"{name}.toml", f'title = "Quiz {name}"\n{head}\n{QUESTION}repeat = 2\n')
    classroom.run("generate", classroom.write("course.toml", COURSE), "--out", "c")
    site = Site(Path("c").resolve(), datetime(2021, 2, 1, tzinfo=UTC))
    for name, second in {"hw1": "2.5", "hw2": "3", "mid": "3"}.items():
        site.submit("ann", {"1a": "3", "2a": second}, name)
    site.now = None
    for name in ("hw1", "mid"):
        classroom.run("release", "c", "--quiz", name)
    site.post(site.link("ann"), "/q/hw3/read", {"1a": "3"})
    return site


def test_the_home_page_lists_the_term_and_totals_only_what_is_shown(term):
    page = " ".join(re.sub(r"<[^>]*>", " ", term.get(term.link("ann")).text).split())
    assert "Total so far 80.0%" in page  # 0.4 x 50% + 0.6 x 100%
    assert re.search(
        "Open now Quiz hw4 Due Fri 1 Feb.* Not started Quiz hw3 .* Draft, not submitted"
        " Coming Quiz final Opens Wed 1 May.*"
        " Finished Quiz hw1 .* 1 of 2 Quiz hw2 [^Q]* Submitted Quiz mid .* 2 of 2",
        page,
    )
    assert term.get(term.link("bob")).text.count("0 of 2") == 0
    assert term.get("/q/nothing").status_code == 404


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 360)])
def test_the_pages_of_a_term_are_accessible(term, browser, launch, tmp_path, scheme, width):
    address = launch("serve", term.folder)
    term.post(term.link("ann"), "/q/hw1/appeal", {"label": "2a", "text": "I discounted once."})
    pages = {"home": "/", "sheet": "/q/hw4", "confirm": "/q/hw3/confirm", "closed": "/q/final"}
    pages |= {"results": "/q/hw1/results", "practice": "/practice"}
    size = {"width": width, "height": 800}
    with browser.new_context(viewport=size, color_scheme=scheme) as context:
        page = context.new_page()
        page.goto(address + term.link("ann"))
        for name, path in pages.items():
            assert page.goto(address + path).status == 200
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            found = Axe().run(page)
            assert found.violations_count == 0, found.generate_report()
            page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
