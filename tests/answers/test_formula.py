import json
import subprocess
import sys
from pathlib import Path

import pytest

from grader import Formula

PAIRS = Path(__file__).parents[1] / "samples" / "formulas.jsonl"
DOMAINS = {"a": "unit", "y": "real", "z": "real", "w_1": "real", "x_1": "real", "gamma": "unit"}


def status(key, answer):
    return Formula(key, DOMAINS).check(answer).status


def test_sample_pairs():
    pairs = [json.loads(line) for line in PAIRS.read_text("utf-8").splitlines()]
    verdicts = [Formula(p["key"], p["variables"]).check(p["answer"]).status for p in pairs]
    assert verdicts == ["correct" if pair["right"] else "wrong" for pair in pairs]


@pytest.mark.parametrize(
    ("key", "answers"),
    [
        ("(a-y)*a*(1-a)", ["a(1-a)(a-y)", "(a-y)(a-a^2)", "δ = a[1-a](a-y)", "A(1-A)(A-Y)."]),
        ("(y-a)^2/2", ["0.5*(a-y)**2", "½(a−y)²", r"\frac12 (a-y)^2", "1/2(a-y)^2", "0,5(a-y)^2"]),
        ("(y-a)^2/2", [r"$\tfrac{1}{2}\left(a-y\right)^{2}$", "（ａ－ｙ）＾２／２"]),
        ("(y-a)^2/2", ["pow(a-y,2)/2"]),
        ("max(0,z)", ["(z+|z|)/2", "ReLU(z)", "z[z>0]", "np.maximum(0, z)", r"\max\{0,z\}"]),
        ("max(0.5,z)", ["max(0,5; z)", "0.5+relu(z-1/2)"]),
        ("tanh(z)", ["2σ(2z)-1", "tanh z", r"\tanh{z}", "sinh z / cosh z"]),
        ("1-tanh(z)^2", ["sech²z", "1 - tanh^2(z)", r"1-\tanh^{2} z"]),
        ("w_1*x_1", ["w1x1", "w₁ x₁", "w_{1}x_{1}", "𝑤₁𝑥₁"]),
        ("gamma/(1-gamma^2)", ["γ/(1−γ²)", r"\frac{\gamma}{1-\gamma^2}", "Gamma/(1-gamma**2)"]),
        ("sigmoid(z)", ["1/(1+e⁻ᶻ)", "(1+e^-z)^-1", r"\frac{1}{1+\mathrm{e}^{-z}}"]),
        ("sqrt(a)", ["√a", r"\sqrt{a}", "a^0.5", r"\sqrt[4]{a^2}"]),
        ("ln(1-sigmoid(20z))", ["-ln(1+e^(20z))"]),
        ("sigmoid(100z)", ["e^(100z)/(1+e^(100z))"]),
        ("0", ["sin(z)^2+cos(z)^2-1"]),
        ("z+1", ["(z^2-1)/(z-1)"]),
        ("ln(z)", ["ln|z|", "log z"]),
        ("0.30000000000000004*z*20", ["6z"]),
    ],
)
def test_right_in_any_spelling(key, answers):
    assert [status(key, answer) for answer in answers] == ["correct"] * len(answers)


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("max(0,z)", "z"),
        ("max(0,z)", "abs(z)"),
        ("relu(z)", "min(relu(z),20)"),
        ("relu(z)", "min(relu(z),10^7)"),
        ("relu(z)", "relu(z)+relu(0.01-|z-5|)"),
        ("a", "min(a,0.999)"),
        ("sigmoid(z)/1e11", "σ(z)/1e10"),
        ("sigmoid(z+40)", "1"),
        ("z", "z+1e-15"),
        ("z", "sqrt(z)^2"),
        ("2ln(abs(z))", "2ln(z)"),
        ("z", "9^9^9"),
        ("z", "z/0"),
        ("1/3", "0.333"),
    ],
)
def test_wrong(key, answer):
    assert status(key, answer) == "wrong"


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ("z*q", "“q” is not known here. The variables are a, y, z"),
        ("(z+1", "▸(z+1"),
        ("z+*2", "z+▸*2"),
        ("1/2z", "fraction bar"),
        ("y/a(1-a)", "fraction bar"),
        ("e^2z", "exponent"),
        ("atanh(z)", "a*tanh or arctanh"),
        ("σ'(z)", "worked out"),
        ("d/dz (z^2)", "worked out"),
        (r"\frac{\partial E}{\partial z}", "worked out"),
        ("(" * 5000 + "z" + ")" * 4999, "at most"),
        ("z+" * 5_000_000, "at most"),
        ('__import__("os")', "no meaning"),
        ("", "stops short"),
    ],
    ids=lambda text: text[:20],
)
def test_unreadable(answer, says):
    verdict = Formula("z", DOMAINS).check(answer)
    assert verdict.status == "unreadable"
    assert says in verdict.message


def test_defined_names_and_their_definitions_are_both_right():
    key = Formula("a*(1-a)*x", {"w": "real", "x": "real"}, where={"a": "sigmoid(w*x)"})
    assert key.check("x σ(wx)σ(-wx)").status == "correct"
    assert key.check("x a σ(wx)").status == "wrong"


def test_a_key_defined_nowhere_is_refused():
    with pytest.raises(ValueError, match="defined nowhere"):
        Formula("ln(-a)", {"a": "unit"})


def test_checking_never_imports_sympy():
    script = (
        "import sys, grader; grader.Formula('z', {'z': 'real'}).check('z+1e-30');"
        "sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
