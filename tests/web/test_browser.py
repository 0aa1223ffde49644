"""The pages in real Chromium, by keyboard alone. Screenshots land in each test's tmp_path."""

from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from grader.exercise.bank import load_exercise
from grader.exercise.mistakes import list_mistakes
from grader.exercise.replay import Replay
from grader.store.practice import Rounds

expect.set_options(timeout=30_000)


class Visitor:
    def __init__(self, page, pictures):
        self.page, self.pictures, self.complaints = page, pictures, []
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", self.watch)

    def watch(self, request):
        if not request.url.startswith("http://127.0.0.1:") or request.headers.get("referer"):
            self.complaints.append(request.url)

    def reach(self, selector):
        target = self.page.locator(selector).first.element_handle()
        for _ in range(200):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {selector}")

    def type(self, selector, text):
        self.reach(selector)
        self.page.keyboard.insert_text(text)

    def press(self, selector, key="Enter"):
        self.reach(selector)
        self.page.keyboard.press(key)

    def follow(self, selector):
        self.reach(selector)
        with self.page.expect_event("load"):
            self.page.keyboard.press("Enter")

    def answer(self, label, text):
        if self.page.locator(f"#answer-{label}").is_hidden():
            self.press(f"#part-{label} .toggle")
        self.reach(f"#answer-{label}")
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(text)

    def inspect(self, name):
        assert not self.complaints
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        found = Axe().run(self.page)
        assert found.violations_count == 0, found.generate_report()
        self.page.screenshot(path=self.pictures / f"{name}.png", full_page=True)
        self.complaints.clear()  # the policy blocks the style that the test's own tools add


@pytest.fixture(params=[1100, 360], ids=["desktop", "phone"])
def visitor(browser, request, tmp_path):
    with browser.new_context(viewport={"width": request.param, "height": 800}) as context:
        yield Visitor(context.new_page(), tmp_path)


def test_a_quiz_from_first_answer_to_release(visitor, site, launch):
    page, address = visitor.page, launch("serve", site.folder)
    page.goto(address + site.link("ada"))
    for index, entry in enumerate("4567", 1):
        visitor.type(f"#part-1a [aria-label='1a entry {index}']", entry)
    for label, key in list(site.keys("ada").items())[1:]:
        visitor.answer(label, key)
    expect(page.locator("#saved")).to_contain_text("Draft saved")
    expect(page.locator("#reading-3a math")).to_be_visible()
    visitor.inspect("sheet")
    page.reload()
    expect(page.locator("#part-1a .cell").last).to_have_value("7")
    visitor.follow("button[value=submit]")
    expect(page.locator("#receipt")).to_be_visible()
    visitor.inspect("receipt")

    page.goto(address + site.instructor)
    visitor.inspect("class")
    visitor.follow("tbody a[href$=ada]")
    expect(page.locator("#score")).to_contain_text("8 of 10")
    visitor.press("#part-1a summary")
    visitor.type("#part-1a [name=score]", "1")
    visitor.type("#part-1a [name=reason]", "Appeal")
    visitor.follow("#part-1a button")
    visitor.inspect("work")
    visitor.follow(".tabs a[href$=report]")
    visitor.inspect("report")
    visitor.follow(".tabs a[href$=decisions]")
    visitor.press("[name=sure]", "Space")
    visitor.follow("[action$=release] button")
    visitor.follow(".tabs a[href$=gradebook]")
    visitor.follow("[action$=gradebook] button")
    with page.expect_download() as download:
        visitor.press("a[download]")
    assert download.value.path().read_text().strip().endswith(",9")

    page.goto(address + site.link("ada"))
    visitor.follow("nav a[href$=results]")
    expect(page.locator("#score")).to_have_text("9 of 10")
    visitor.inspect("results")


def test_a_practice_round(visitor, launch, tmp_path):
    page, history = visitor.page, tmp_path / "history.sqlite"
    page.goto(launch("practice", "--no-browser", "--history", history))
    visitor.inspect("menu")
    exercise = load_exercise("conv.1d")
    visitor.press("summary:has-text('Convolution')")
    visitor.follow("button[value='conv.1d']")
    with closing(Rounds(history, "")) as rounds:
        variant = rounds.find(page.url.rpartition("/")[2]).variant
    [part] = variant.parts
    mistakes = list_mistakes(Replay.of(exercise, variant), variant.parts)[part.step]
    slip, entries = next(iter(mistakes.items()))

    visitor.answer("1a", part.kind.write(entries))
    visitor.follow(".step button")
    expect(page.locator(".slip")).to_contain_text(slip.replace("-", " "))
    visitor.press("summary")
    visitor.inspect("slip")
    visitor.answer("1a", part.answer)
    visitor.follow(".step button")
    expect(page.get_by_text("Every step is right")).to_be_visible()
    page.go_back()
    expect(page.locator("#answer-1a")).to_have_value(part.answer)
    visitor.answer("1a", "31415")
    expect(page.get_by_text("Every step is right")).to_have_count(0)
    expect(page.locator("#reading-1a")).not_to_be_empty()
    page.reload()
    expect(page.locator("#answer-1a")).to_have_value("31415")
    visitor.follow("button[value=solution]")
    expect(page.locator(".solution")).to_be_visible()
    visitor.inspect("solution")
    visitor.follow("button[form=another]")
    expect(page.locator("#answer-1a")).to_have_value("")


def test_the_form_works_without_javascript(browser, site, launch):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(launch("serve", site.folder) + site.link("ada"))
        page.fill("#answer-1a", "0 1\n2 3")
        page.press("input.answer", "Enter")
        expect(page.locator("#reading-1a math")).to_be_visible()
        assert site.attempts() == []
        page.press("button[value=submit]", "Enter")
        page.get_by_text("Submit as it is", exact=True).press("Enter")
        expect(page.locator("#receipt")).to_be_visible()
    assert [attempt.answers for attempt in site.attempts()] == [{"1a": "0 1\n2 3"}]
