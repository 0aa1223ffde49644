"""Random trees, printed by a printer of the test's own and judged by mpmath."""

import random

import mpmath
import pytest

from grader import Formula
from grader.answers.grammar import parse
from grader.answers.notation import latex, plain

VARIABLES = {"x": "real", "w_1": "real", "gamma": "unit"}
NAMES = {
    "strict": {},
    "implicit": {"w_1": "w1"},
    "unicode": {"w_1": "w₁", "gamma": "γ", "sigmoid": "σ"},
    "latex": {"w_1": "w_{1}", "gamma": r"\gamma ", "sigmoid": r"\sigma", "tanh": r"\tanh"},
}
MEANING = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": lambda a, b: a**b,
    "max": max,
    "abs": abs,
    "neg": lambda a: -a,
    "sigmoid": lambda a: 1 / (1 + mpmath.exp(-a)),
    "tanh": mpmath.tanh,
    "sin": mpmath.sin,
}


def grow(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice([*VARIABLES, *VARIABLES, "2", "3", "0.5"])
    kind = rng.choice([*MEANING, "+", "-", "*", "*"])
    if kind == "^":
        return kind, grow(rng, depth - 1), rng.choice("23")
    count = 2 if kind in ("+", "-", "*", "/", "max") else 1
    return kind, *(grow(rng, depth - 1) for _ in range(count))


def spell(tree, style, binding=0):
    if isinstance(tree, str):
        return NAMES[style].get(tree, tree)
    kind, *operands = tree
    minus = "−" if style == "unicode" else "-"
    level = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 2, "^": 3}.get(kind, 4)
    left = spell(operands[0], style, {"neg": 2, "^": 4}.get(kind, level % 4))
    right = spell(operands[-1], style, (level + 1) * (level < 4))
    if kind in "+-":
        text = left + (minus if kind == "-" else "+") + right
    elif kind == "neg":
        text = minus + left
    elif kind == "*":
        sign = {"strict": "*", "implicit": " ", "unicode": "×", "latex": r" \cdot "}[style]
        text = left + ("*" if sign == " " and right[0].isdigit() else sign) + right
    elif kind == "/":
        text = rf"\frac{{{left}}}{{{right}}}" if style == "latex" else f"{left}/{right}"
    elif kind == "^":
        raised = {"strict": f"**{right}", "unicode": "²³"[int(right) - 2]}
        text = left + raised.get(style, f"^{{{right}}}")
    elif kind == "abs" and style == "latex":
        text = rf"\left|{left}\right|"
    else:
        text = f"{NAMES[style].get(kind, kind)}({', '.join([left, right][: len(operands)])})"
    return f"({text})" if level < binding else text


def value(tree, point):
    if isinstance(tree, str):
        return point.get(tree) or mpmath.mpf(tree)
    return MEANING[tree[0]](*(value(operand, point) for operand in tree[1:]))


def mutate(tree, rng):
    if isinstance(tree, str) or rng.random() < 0.2:
        return rng.choice([("neg", tree), ("*", "2", tree), ("+", tree, "0.001"), ("abs", tree)])
    index = 1 if tree[0] == "^" else rng.randrange(1, len(tree))
    return *tree[:index], mutate(tree[index], rng), *tree[index + 1 :]


@pytest.mark.parametrize("seed", range(8))
def test_every_spelling_reads_back_equal_and_mutations_do_not(seed):
    rng = random.Random(seed)
    told_apart = 0
    for _ in range(40):
        tree = grow(rng, 4)
        changed = mutate(tree, rng)
        points = [
            {n: mpmath.mpf(rng.uniform(-2 * (d == "real"), 1)) for n, d in VARIABLES.items()}
            for _ in range(8)
        ]
        try:
            gaps = [abs(value(tree, point) - value(changed, point)) for point in points]
        except ZeroDivisionError:
            continue
        key = Formula(spell(tree, "strict"), VARIABLES)
        for text in [*(spell(tree, style) for style in NAMES), plain(key.tree), latex(key.tree)]:
            assert key.check(text).status == "correct", text
        assert plain(parse(plain(key.tree), key.names)) == plain(key.tree)
        if sum(gap > 1e-9 for gap in gaps) > 1:
            told_apart += 1
            for style in NAMES:
                assert key.check(spell(changed, style)).status == "wrong", (tree, changed)
    assert told_apart > 15
