"""The HTML sheet in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from grader.answers.answer_file import read_answer_file, write_answer_file
from grader.answers.kinds import Choice, Choices, Formulas, Numeric, Policy
from grader.answers.numbers import EMPTY
from grader.answers.unreadable import Unreadable, WrongSize
from grader.grading.grades import grade_student
from grader.issuing.generate import generate
from grader.model.parts import labelled_parts
from grader.model.student import Student
from grader.render.formats import write_paper
from grader.reports.returned import marked_paper
from grader.store.record import Record
from grader.web.attempts import submit

QUIZ = 'id = "hw3"\ntitle = "Homework 3"\n' + "".join(
    f'[[question]]\nexercise = "{name}"\n' for name in ("backprop.step", "conv.1d", "q.updates")
)


@pytest.fixture
def page(browser):
    context = browser.new_context()
    page, problems = context.new_page(), []
    page.on("pageerror", problems.append)
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or problems.append(r)
    )
    yield page
    context.close()
    assert not problems


def show(page, folder, paper, view="sheet"):
    path = folder / f"{view}.html"
    path.write_bytes(write_paper(paper, view, "html", view)[path.name])
    page.goto(path.as_uri())


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    assert download.value.suggested_filename == "answers.txt"
    return download.value.path().read_text(encoding="utf-8")


def fill(page, label, cells):
    boxes = page.locator(f"#part-{label} input:visible").all()
    for box, text in zip(boxes, cells, strict=True):
        box.fill(text)


def assert_accessible(page):
    for width in (1000, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_a_sheet_filled_in_reloaded_and_saved_gets_full_marks(page, tmp_path):
    (tmp_path / "quiz.toml").write_text(QUIZ)
    out = tmp_path / "out"
    generate(tmp_path / "quiz.toml", [Student("s001", "李 <b>")], out, "seed", ["html"])
    page.goto((out / "students/s001/sheet.html").as_uri())
    assert saved(page) == (out / "students/s001/answers.txt").read_text(encoding="utf-8")
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    with Record(out) as record:
        for entry in labelled_parts(record.quiz, record.papers.variants("s001")):
            fill(page, entry.label, entry.part.kind.cells(entry.part.key))
        page.reload()
        assert_accessible(page)
        answers = {k: v.text for k, v in read_answer_file(saved(page)).answers.items()}
        student = record.people.find("s001")
        submit(record, student, answers, paper=1)
        grade = grade_student(record, student)
        assert grade.score == pytest.approx(grade.max_score) == 3
        show(page, tmp_path, marked_paper(record, grade), "released")
    assert "3 of 3 points" in page.inner_text("header")
    assert_accessible(page)


def test_each_box_is_one_entry(page, make_paper, tmp_path):
    pair, square = Numeric((2,)), Numeric((2, 2))
    formulas = Formulas((("x", "real"),), size=2)
    cases = [
        (pair, ["1,5", "-2,25"], (1.5, -2.25)),
        (Numeric((2,), names=("1", "2")), ["1,5", "2,5"], (1.5, 2.5)),
        (pair, ["3 -1", "1 / 4"], (2, 0.25)),
        (pair, ["−1,5", "max(1, 2)"], (-1.5, 2)),
        (Numeric((2,), plain=True), ["1/2", "−3"], (0.5, -3)),
        (Numeric((2,), whole=True), ["79,510", "2"], (79510, 2)),
        (square, ["1,5", "2", "3 -1", "4,5"], (1.5, 2, 2, 4.5)),
        (formulas, ["2 x", "max(x, 1)"], ("2*x", "max(x, 1)")),
        (formulas, ["(x)", "(x+1)(x)"], ("x", "(x + 1)*x")),
        (pair, ["3 045", "24-21 = 3"], (3045, 3)),
        (pair, ["x = -0.5", "≈0.25"], (-0.5, 0.25)),
        (pair, ['"1"', "[2]"], (1, 2)),
        (pair, ["1,5", ""], (1.5, EMPTY)),
        (pair, ["1 2", ""], None),
        (pair, ["1; 2", "3"], None),
        (square, ["1", "", "3,5", "4"], (1, EMPTY, 3.5, 4)),
        (formulas, ["x, 2", ""], None),
        (formulas, ["", "g = 2x"], ("?", "2*x")),
    ]
    show(page, tmp_path, make_paper(kinds=[kind for kind, _, _ in cases]))
    labels = [f"1{chr(97 + n)}" for n in range(len(cases))]
    for label, (_, cells, _) in zip(labels, cases, strict=True):
        fill(page, label, cells)
    page.reload()
    shown = page.eval_on_selector_all(".cell:visible", "cells => cells.map(cell => cell.value)")
    assert shown == [text for _, cells, _ in cases for text in cells]
    assert "Fill every box of 1m, 1n, 1p, 1q, 1r" in page.inner_text("#progress")
    answers = read_answer_file(saved(page)).answers
    for label, (kind, _, expected) in zip(labels, cases, strict=True):
        if expected:
            assert kind.read(answers[label].text) == expected
        else:
            with pytest.raises(Unreadable) as refusal:
                kind.read(answers[label].text)
            assert not isinstance(refusal.value, WrongSize)
            assert not set(str(refusal.value)) & set('+?*"')


def test_a_chosen_option_can_be_cleared(page, make_paper, tmp_path):
    show(page, tmp_path, make_paper(kinds=[Choice(("yes, always", "no"))]))
    assert not page.is_visible(".clear")
    page.check("[value='yes, always']")
    page.reload()
    assert page.is_checked("[value='yes, always']")
    page.click(".clear")
    page.reload()
    assert not page.locator(":checked").count() and page.input_value("#answer-1a") == ""


def test_options_and_pasted_text_survive_a_reload(page, make_paper, tmp_path):
    kinds = [
        Choice(("yes", "no")),
        Choices(("A", "B", "C")),
        Policy(("(1, 1)", "B"), ("up", "down")),
        Numeric((2,), or_none=True),
        Numeric((2, 2)),
    ]
    show(page, tmp_path, make_paper(kinds=kinds))
    for box in ("1a [value=no]", "1b [value=A]", "1b [value=C]", "1d .none"):
        page.check(f"#part-{box}")
    for menu, action in zip(page.locator("select").all(), ("down", "up"), strict=True):
        menu.select_option(action)
    page.click("#part-1e .toggle")
    page.fill("#answer-1e", "1 2\n3 4")
    page.reload()
    assert page.is_checked("#part-1b [value=C]") and page.is_visible("#answer-1e")
    typed = {"1a": "no", "1b": "A, C", "1c": "(1, 1) = down; B = up", "1d": "none"}
    typed["1e"] = "1 2\n3 4"
    assert saved(page) == write_answer_file("hw3", "s001", zip(typed, kinds, strict=True), typed)
    assert kinds[2].read(typed["1c"]) == (("down",), ("up",))
    assert_accessible(page)
