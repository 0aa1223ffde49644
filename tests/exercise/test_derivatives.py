import pytest

import grader
from grader.answers.evaluate import value_at
from grader.answers.grammar import parse
from grader.exercise.derivatives import differentiate

NAMES = ("x", "w")


@pytest.mark.parametrize(
    "formula",
    [
        "(w - sigmoid(w*x))^2/2",
        "-w*ln(x^2) - 3/(1 + e^(-2x))",
        "relu(x - w) + max(x, 0.1x) - min(x, w) + abs(w*x)",
        "sqrt(1 + x^2)*tanh(x/3) + w^x",
    ],
)
@pytest.mark.parametrize("x", [-1.3, 0.4, 2.1])
def test_against_finite_differences(formula, x):
    def at(text, x):
        return value_at(parse(text, NAMES), {"x": x, "w": 0.7})

    slope = (at(formula, x + 1e-6) - at(formula, x - 1e-6)) / 2e-6
    assert at(differentiate(formula, "x", NAMES), x) == pytest.approx(slope, rel=1e-6)


@pytest.mark.parametrize(
    "function",
    ["9^9^9 x^2", "(9x)^(9^9)", "((9^99)^99)^99 x", "exp(9^9 ln(9x))", "x^exp(exp(exp(9)))"],
)
def test_a_huge_power_is_refused(function):
    with pytest.raises(grader.InputError, match="too large"):
        grader.solve("descent.step", {"function": function, "start": [1], "rate": 0.1})
