import math

import pytest

from grader import Draw, Exercise, Givens, InputError
from grader.exercise.variants import Request, make_variant
from grader.marking.marks import Credit
from grader.marking.question import mark_question


class Unit(Givens):
    w: float = 0.8
    x: float = 1.5
    y: float = 1


def draw(rng: Draw) -> Unit:
    return Unit()


def marker(solve, mistakes=(), credit=None, **request):
    exercise = Exercise("Test", draw, solve, {name: f"You made {name}." for name in mistakes})
    variant = make_variant(exercise, "", Request(pinned={"w": 0.8}, **request))

    def mark(*texts):
        typed = {part.step: text for part, text in zip(variant.parts, texts, strict=False)}
        return mark_question(exercise, variant, typed, credit or Credit())

    return mark


def one(key, typed, decimals=None, **options):
    return marker(lambda _, work: work.step("k", key, **options), decimals=decimals)(typed)[0]


def unit(given, work):
    a = work.step("a", 1 / (1 + math.exp(-given.w * given.x)))
    slope = 1 if work.slips("no-slope") else a * (1 - a)
    delta = work.step("delta", 2 * (a - given.y) * slope)
    gradient = work.step("gradient", delta * given.x)
    sign = 1 if work.slips("ascent") else -1
    new = work.step("new", given.w + sign * 0.5 * gradient)
    work.step("again", new + sign * 0.25 * gradient)


def outcome(marks):
    return [(mark.mistake or mark.status, mark.share) for mark in marks]


@pytest.mark.parametrize(
    ("key", "decimals", "right", "wrong"),
    [
        (0.125, 2, ["0.13", "0.12", "0.125", "1/8"], ["0.14", "0.1"]),
        (1.27, 1, ["1.3", "1.27"], ["1", "1.2"]),
        (-0.0887, 4, ["-0.0887"], ["-0.0888", "0.0887", "-0.089"]),
        (0.5, None, ["0.5", "0.50000000000001"], ["0.5001", "0.49999"]),
    ],
)
def test_numbers(key, decimals, right, wrong):
    assert [one(key, text, decimals).share for text in right] == [1] * len(right)
    assert [one(key, text, decimals).share for text in wrong] == [0] * len(wrong)


def test_the_boundary_counts():
    shares = [one(0.30, text, tolerance=0.01).share for text in ("0.29", "0.31", "0.311")]
    assert shares == [1, 1, 0]


def test_feedback_on_numbers():
    assert "sign" in one(-0.0887, "0.0887", 4).feedback
    assert "too few decimals" in one(-0.0887, "-0.089", 4).feedback


def test_a_count_is_exact():
    mark = marker(lambda _, work: work.count("n", 79510))
    assert [mark(text)[0].status for text in ("79500", "79,510")] == ["wrong", "correct"]


def test_zero_never_passes_for_a_small_key():
    assert one([0.004, -0.003], "[0, 0]").share == 0
    assert one([0.0000123456789], "0").share == 0
    with pytest.raises(InputError, match="more decimals"):
        one([0.004, -0.003], "[0, 0]", decimals=2)


def test_part_credit_names_the_entry_and_cannot_be_farmed():
    mark = one([1, 2, 3], "[1, 9, 3]")
    assert (mark.status, mark.share, mark.feedback) == ("wrong", 0.5, "Check entry 2.")
    assert one([0, 0, 0, 5], "0 0 0 0").share == 0
    assert one([0, 0, 0, 5], "0 0 0 4").share == 0
    assert one([0.1] * 6, "0.1 " * 6).share == 1


def test_any_tied_action_is_right_but_hedging_is_not():
    mark = marker(lambda _, work: work.choice("a", ["up", "right"], ["up", "left", "right"]))
    shares = [mark(text)[0].share for text in ("Up", "↑", "right", "left", "up or left")]
    assert shares == [1, 1, 1, 0, 0]


def test_a_slip_is_carried():
    marks = marker(unit, ["no-slope", "ascent"])("0.7", "-0.126", "-0.189", "0.8945", "0.9418")
    assert outcome(marks) == [("wrong", 0)] + [("carried", 1)] * 4


def test_zeros_carry_nothing():
    marks = marker(unit, ["no-slope", "ascent"])("0", "0", "0", "0.8", "0.8")
    assert [mark.share for mark in marks] == [0] * 5


def test_a_blank_or_undefined_part_costs_only_itself():
    mark = marker(unit, ["no-slope", "ascent"])
    assert outcome(mark("", "-0.0824"))[:2] == [("blank", 0), ("correct", 1)]
    assert outcome(mark("1/0", "-0.0824"))[:2] == [("unreadable", 0), ("correct", 1)]


def test_a_mistake_on_top_of_a_carried_value_and_a_repeat_charged_once():
    marks = marker(unit, ["no-slope", "ascent"])("0.7", "-0.6", "-0.9", "0.35", "0.125")
    expected = [("wrong", 0), ("no-slope", 0), ("carried", 1), ("ascent", 0), ("ascent", 1)]
    assert outcome(marks) == expected


def test_the_quiz_sets_credit():
    mark = marker(unit, ["no-slope", "ascent"], Credit(carried=0.5, mistake=0.25))
    marks = outcome(mark("0.7685", "-0.463", "-0.6945"))
    assert marks[:3] == [("correct", 1), ("no-slope", 0.25), ("carried", 0.5)]


def test_unrounded_work_after_a_slip_is_carried():
    def amplify(_, work):
        work.step("b", 20 * work.step("a", math.sqrt(2) - 0.0000135))

    assert outcome(marker(amplify)("1.7321", "34.6410")) == [("wrong", 0), ("carried", 1)]


def test_formulas_are_named_and_carried():
    def chain(_, work):
        names = {"a": "unit", "y": "real", "x": "real"}
        loss = "(a-y)^2/2" if work.slips("factor-2") else "(a-y)^2"
        delta = work.formula("delta", work.derivative(loss, "a", names), names)
        work.formula("gradient", f"{delta}*x", names)

    mark = marker(chain, ["factor-2"])
    assert outcome(mark("a-y", "x(a-y)")) == [("factor-2", 0), ("carried", 1)]
    assert outcome(mark("0", "0")) == [("wrong", 0), ("wrong", 0)]


def test_our_fault_stops_nothing_else():
    def faulty(_, work):
        work.design("broken", [1], lambda _: [][0])
        work.step("fine", 2.0)

    assert outcome(marker(faulty)("1", "2")) == [("error", 0), ("correct", 1)]


def test_any_mixture_of_rounded_and_unrounded_working_is_right():
    # Rounding both values cancels out; rounding just one does not.
    def difference(_, work):
        first, second = work.note("p", 1.23454012345), work.note("q", 0.43214012991)
        work.step("gap", 20 * (first - second))

    mark = marker(difference)
    shares = [mark(text)[0].share for text in ("16.0480", "16.0472", "16.0488", "16.0505")]
    assert shares == [1, 1, 1, 0]


def test_a_repeating_decimal_is_carried_on_an_exact_sheet():
    def mean(_, work):
        work.step("total", 30 * work.step("mean", 2.5))

    assert outcome(marker(mean)("3.3333", "100")) == [("wrong", 0), ("carried", 1)]
