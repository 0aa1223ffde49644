import io
import re

import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from grader.answers.kinds import Choice, Formulas, Numeric, Policy
from grader.exercise.model import Part
from grader.render.fields import field_for, wording
from grader.render.formats import write_paper
from grader.render.markup import HTML
from grader.render.outline import key_of, outline
from grader.render.prose import Writer


def pdf(paper, view):
    return write_paper(paper, view, "pdf", "paper")["paper.pdf"]


def test_an_answer_never_opens_a_page_alone(make_paper, pdf_pages):
    pages = []
    for lines in range(26, 44):
        paper = make_paper(stem="A line.\n\n" * lines)
        paper.questions[0].parts[0].solution = "First step.\n\nLast step."
        pages.append(pdf_pages(pdf(paper, "solution")))
        assert all(("Answer" in page) == ("Last step" in page) for page in pages[-1])
    assert {len(some) for some in pages} == {1, 2}


def test_a_part_without_working_still_has_its_answer(make_paper, pdf_pages):
    paper = make_paper()
    paper.questions[0].parts[0].solution = ""
    assert "86420" in pdf_pages(pdf(paper, "solution"))[0]


def test_words_and_maths_in_a_row_share_a_baseline(make_paper):
    paper = make_paper(stem="| h | h | h |\n|-|-|-|\n| move | $7_1$ | $\\hat{8}$ |")
    heights = {}

    def note(text, matrix, *_):
        heights[text.strip()[:4]] = round(matrix[5], 1)

    PdfReader(io.BytesIO(pdf(paper, "sheet"))).pages[0].extract_text(visitor_text=note)
    assert heights["move"] == heights["7"] == heights["8"]


def test_a_key_in_words_has_minus_signs_and_whole_entries():
    table = Numeric((2,), names=("(C, work)", "s-1"), table=True)
    written = key_of(Part("q", table, (-3.0, 2.0)), HTML)
    assert written.replace("\u00a0", "~") == "(C,~work)~=~−3; s-1~=~2"
    assert key_of(Part("w", Numeric((13,)), (-1.5,) * 13), HTML).count("−1.5") == 13


def test_punctuation_is_tied_to_its_maths():
    html = re.sub("<math.*?</math>", "M", HTML.prose("It is $x$. Take $y$ too ($z$)."))
    assert re.findall('<span class="tied">(.*?)</span>', html) == ["M.", "M)."]
    assert re.sub("<.*?>", "", html) == "It is M. Take M too (M).\n"


SYMBOLS = tuple((name, "real") for name in "x1 x2 w1 w2 w3 w4 w6 b".split())
TABLE = Numeric((2,), 2, names=("A", "B"), table=True)


@pytest.mark.parametrize(
    ("kind", "brief"),
    [
        (Numeric((1,), 4), "a number, to 4 decimals"),
        (TABLE, "2 numbers, to 2 decimals"),
        (replace(TABLE, table=False), "a vector of 2 numbers, to 2 decimals"),
        (Choice(("yes", "no")), "one of these"),
        (Policy(("A", "B"), ("up", "down")), "an action (up; down) for each state"),
        (Formulas(SYMBOLS), "a formula in x1, x2, w1 to w4, w6, b"),
    ],
)
def test_the_words_above_boxes_do_not_repeat_their_labels(kind, brief):
    assert wording(kind)[1] == brief


def test_without_boxes_the_names_are_listed(make_paper):
    assert b"(A; B)" in write_paper(make_paper(kinds=[TABLE]), "sheet", "md", "x")["x.md"]


def test_a_vector_of_one_reads_the_number_that_the_sheet_asks_for():
    assert Numeric((1,)).read("-0.25") == (-0.25,)


def test_long_vectors_are_laid_out_in_even_rows():
    assert [field_for(Numeric((n,))).across for n in (3, 8, 10, 13, 19)] == [3, 8, 5, 7, 7]


def test_rounded_points_say_so(make_paper):
    paper = make_paper(kinds=[Numeric()] * 2)
    paper.points = {"1a": 1 / 3, "1b": 0.25}
    parts = outline(paper, "sheet", HTML).questions[0].parts
    assert [part.points for part in parts] == ["≈ 0.33 points", "0.25 points"]


@pytest.mark.parametrize(
    "markdown",
    [
        "One $x$.\n\n\n$$y$$\n\n| a |\n|-|\n| 1 |\n\nTwo.",
        "1. a\n\n2. b\n\n   c",
        "- a\n\n- b",
        "```\na\n\nb\n```",
        "See [it].\n\n[it]: https://example.org/",
    ],
)
def test_remembered_paragraphs_read_as_the_whole_text_does(markdown):
    assert HTML.prose(markdown) == Writer.prose(HTML, markdown)
