"""An answer means the same in a box, a file and a table, and an entry may be left empty."""

import pytest

from grader.answers.answer_file import read_answer_file, write_answer_file
from grader.answers.kinds import Formulas, Numeric, Policy
from grader.answers.numbers import EMPTY
from grader.answers.unreadable import Unreadable
from grader.exercise.bank import exercise_ids, load_exercise
from grader.exercise.variants import Request, make_variant
from grader.marking.question import mark_question

FOUR, SQUARE = Numeric((4,)), Numeric((2, 2))
TABLE = Numeric((3,), names=("A", "B", "C"), table=True)
LIST = Formulas((("m", "real"), ("b", "real")), size=2)
POLICY = Policy(("A", "B"), ("up", "down"))
GAPS = [
    (
        FOUR,
        (10, 10, EMPTY, 9),
        "10,10,,9¦10, 10, , 9¦10 10 _ 9¦[10, 10, ?, 9]¦10\t10\t\t9¦10;10;;9",
    ),
    (
        FOUR,
        (10, 10, EMPTY, 9),
        '["5 + 5", 10, ?, 9]¦[+(5 + 5), 10, ?, 9]¦10, 10, -, 9¦2*[5, 5, ?, 4.5]',
    ),
    (FOUR, (EMPTY, 1, 2, EMPTY), ", 1, 2,¦[, 1, 2, ]¦__ 1 2 ??"),
    (SQUARE, (1, EMPTY, 3, 4), "[[1, ?], [3, 4]]¦1 _; 3 4¦[[1, ], [3, 4]]¦1,\n3, 4"),
    (TABLE, (1, EMPTY, 3), "A = 1, C = 3¦A = 1; B = ?; C = 3¦A = 1; B = ; C = 3¦1,,3"),
    (LIST, ("?", "m"), '[?, m]¦_, m¦, m¦[?, "m"]'),
    (POLICY, (("up",), ("?",)), "A = up; B = ?¦A: up¦up, ?¦up _"),
]


@pytest.mark.parametrize(
    ("kind", "entries", "text"), [(k, e, text) for k, e, texts in GAPS for text in texts.split("¦")]
)
def test_an_empty_entry_is_a_value(kind, entries, text):
    assert {kind.read(text), kind.read(kind.echo(kind.read(text)))} == {entries}
    assert kind.gaps(entries) and "?" in kind.latex(kind.read(text), echo=True)


@pytest.mark.parametrize("kind", [Numeric(), FOUR, LIST])
def test_nothing_but_gaps_is_no_answer(kind):
    with pytest.raises(Unreadable):
        kind.read("[?, ?, ?, ?]" if kind is FOUR else "[?, ?]")


@pytest.mark.parametrize("name", exercise_ids())
def test_an_empty_entry_is_never_right_and_costs_no_more_than_a_wrong_one(name):
    exercise = load_exercise(name)
    variant = make_variant(exercise, "gaps", Request())
    key = {part.step: part.answer for part in variant.parts}
    for index, part in enumerate(variant.parts):
        if isinstance(part.kind, Numeric) and len(part.key) > 1:
            empty, wrong = (
                mark_question(
                    exercise, variant, key | {part.step: part.kind.write((x, *part.key[1:]))}
                )
                for x in (EMPTY, 987.0)
            )
            assert empty[index].status == "wrong"
            assert part.judged or empty[index].share == wrong[index].share
            assert all(mark.status == "correct" for mark in empty[index + 1 :])


@pytest.mark.parametrize(
    ("typed", "value"),
    [("3 045", 3045), ("24-21 = 3", 3), ("x = -0.5", -0.5), ("≈0.25", 0.25), ("about 2", 2)],
)
def test_an_entry_is_read_as_it_would_be_alone(typed, value):
    pair = Numeric((2,))
    assert Numeric().read(typed) == (value,)
    # The last is how the sheets of version 0.1 save a box.
    for text in ("7, {}", "[7, {}]", "7; {}", "7\n{}", '[7, "{}"]', "[7, +({})]"):
        assert pair.read(text.format(typed)) == (7, value), text
    assert pair.read(f"{typed}, 7") == (value, 7)
    assert SQUARE.read(f"[[1, {typed}], [3, 4]]") == (1, value, 3, 4)


@pytest.mark.parametrize("comments", [True, False])
@pytest.mark.parametrize(
    ("kind", "text"),
    [(LIST, "2m\n3m"), (LIST, "m\n2b"), (SQUARE, "1 2\n\n3 4"), (SQUARE, "[1, 2]\n\n\n[3, 4]")],
)
def test_a_file_hands_on_every_line_of_an_answer(kind, text, comments):
    blank = write_answer_file("q", "s", [("1a", kind), ("2b", Numeric())], {"2b": "5"})
    lines = blank.replace("1a: ", f"1a: {text}").splitlines()
    sheet = read_answer_file("\n".join(x for x in lines if comments or not x.startswith("#")))
    assert kind.read(sheet.answers["1a"].text) == kind.read(text)
    assert list(sheet.answers) == ["1a", "2b"] and not sheet.stray


def test_notes_below_a_whole_answer_are_no_part_of_it():
    text = write_answer_file("q", "s", [("1a", SQUARE)], {"1a": "1 2\n3 4\n\n5 6"})
    sheet = read_answer_file(text)
    assert sheet.answers["1a"].text == "1 2\n3 4" and list(sheet.stray.values()) == ["5 6"]


def test_working_in_brackets_is_no_factor():
    for text, value in [("7.7 (7 + 0.7*1)", 7.7), ("0.73 (0.7311)", 0.7311), ("12 (3*4)", 12)]:
        assert Numeric().read(text) == (value,)
    for text, value in [("2 (3+9)", 24), ("12(3+9)", 144), ("0.5 (1-0.5)", 0.25)]:
        assert Numeric().read(text) == (value,)
    for kind, text in [(Numeric(), "12 (3+9)"), (Numeric((2,)), "12 (3+9), 1")]:
        with pytest.raises(Unreadable, match=r"write \* for a product"):
            kind.read(text)
    assert Numeric(plain=True).read("7.7 (7 + 0.7)") == (7.7,)
