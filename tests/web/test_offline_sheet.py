"""The sheet that is opened as a file, with no server."""

import pytest
from playwright.sync_api import expect

from grader.issuing.generate import generate
from grader.model.student import Student


@pytest.fixture
def sheet(tmp_path):
    def issue(name, signal):
        givens = f'{{ signal = {signal}, kernel = [1, 1], padding = "valid" }}'
        quiz = tmp_path / f"{name}.toml"
        quiz.write_text(f'id = "hw"\n[[question]]\nexercise = "conv.1d"\ngivens = {givens}\n')
        generate(quiz, [Student("ada")], tmp_path / name, "seed", ["html"])
        return (tmp_path / name / "students/ada/sheet.html").as_uri()

    return issue


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def test_two_quizzes_with_one_id_keep_their_drafts_apart(page, sheet):
    autumn, spring = sheet("autumn", [1, 2, 3]), sheet("spring", [4, 5, 6])
    page.goto(autumn)
    assert "grader check" in page.inner_text(".unread")
    page.fill(".cell >> nth=0", "31415")
    page.goto(spring)
    expect(page.locator(".cell").first).to_have_value("")
    page.goto(autumn)
    expect(page.locator(".cell").first).to_have_value("31415")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_file_is_loaded_but_not_anothers(page, sheet, encoding):
    def load(text):
        data = text.replace("\n", "\r\n").encode(encoding)
        page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": data})

    page.goto(sheet("autumn", [1, 2, 3]))
    page.fill(".cell >> nth=1", "−1/2")
    with page.expect_download() as download:
        page.click("#save")
    saved = download.value.path().read_text(encoding="utf-8")
    page.evaluate("localStorage.clear()")
    page.reload()
    load(saved.replace("student: ada", "student: bo"))
    expect(page.locator("#progress")).to_contain_text("another quiz or student")
    load(saved)
    expect(page.locator("#progress")).to_contain_text("Loaded")
    page.reload()
    expect(page.locator(".cell").last).to_have_value("−1/2")
