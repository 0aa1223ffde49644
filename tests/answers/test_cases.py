"""Formulas by cases. ¦ parts one answer from the next."""

import pytest

from grader import Formula
from grader.answers.kinds import Formulas
from grader.answers.notation import latex
from grader.render.markup import HTML

VARIABLES = {"z": "real", "x": "real"}
RIGHT = {
    "max(0.1z, z)": (
        "z if z > 0 else 0.1z¦z if z>=0, else 0.1z¦z if z > 0, 0.1z otherwise¦z>0 ? z : z/10"
        "¦z for z > 0; 0.1z for z <= 0¦z when z ≥ 0 and 0.1z when z < 0¦z if z>0\n0.1z if z<0"
        "¦if z > 0 then z else 0.1z¦if z>0: z, else: 0.1z¦if z > 0, z; if z <= 0, 0.1z"
        "¦np.where(z > 0, z, 0.1*z)¦IF(z<0,0.1*z,z)¦Piecewise((z, z > 0), (z/10, True))"
        "¦g(z) = {z if z > 0; 0.1z otherwise}¦z*(1 if z > 0 else 0.1)¦z if (z > 0) else 0.1z"
        "¦z if z > 0, 0 if z = 0, 0.1z if z < 0¦z if z>0, 0.1z if z<0, undefined at z = 0"
        r"¦\begin{cases} z & z > 0 \\ 0.1z & \text{otherwise} \end{cases}"
        r"¦$\begin{cases}z, & \text{if } z \ge 0\\0.1z, & \text{if } z<0\\\end{cases}$"
        "¦\\begin{cases}\nz & z > 0 \\\\\n0.1z & \\text{else}\n\\end{cases}"
        "¦z (if z > 0), 0.1z (otherwise)¦z, z > 0; 0.1z, z <= 0"
    ),
    "step(z)step(1-z)x": (
        "x if 0 < z < 1 else 0¦x if z > 0 and z < 1 else 0¦0 if z <= 0 or z >= 1 else x¦x[0<z<1]"
        "¦0 if z < 0 else x if z < 1 else 0¦if z < 0 then 0 elif z < 1 then x else 0"
        "¦np.where((z > 0) & (z < 1), x, 0)¦x if |z - 0.5| < 0.5 else 0"
    ),
    "sqrt(relu(z))": "sqrt(z) if z > 0 else 0",
    "ln(z) if z > 1 else z - 1": "ln(max(z, 1)) + min(z - 1, 0)",
}


@pytest.mark.parametrize(
    ("key", "answer"), [(key, text) for key, texts in RIGHT.items() for text in texts.split("¦")]
)
def test_cases_are_read_and_written_back(key, answer):
    formula, kind = Formula(key, VARIABLES), Formulas(tuple(VARIABLES.items()))
    verdict = formula.check(answer)
    assert verdict.status == "correct", verdict
    assert formula.check(verdict.reading).status == "correct"
    assert kind.read(kind.echo(kind.read(answer))) == kind.read(answer)
    assert HTML.maths(latex(verdict.tree))


@pytest.mark.parametrize(
    "answer",
    "z if z > 0¦z if z < 0 else 0¦z if x > 0 else 0¦z if z > 0.01 else 0¦z if z > 0 else 0.01z"
    "¦z if 0 < z < 1e6 else 0¦z if z > 0 and x > -500 else 0¦z if z > 1, 0 if z < 0".split("¦"),
)
def test_other_cases_are_wrong(answer):
    assert Formula("relu(z)", VARIABLES).check(answer).status == "wrong"


@pytest.mark.parametrize(
    "answer",
    "z > 0¦z if z > 0 else¦z if z else [x>0]¦z if z > 0, 0, 1¦z > 0 ? z".split("¦"),
)
def test_incomplete_cases_are_refused(answer):
    assert Formula("relu(z)", VARIABLES).check(answer).status == "unreadable"


def test_if_is_still_a_product_where_nothing_is_compared():
    assert Formula("i*f", {"i": "real", "f": "real"}).check("if").status == "correct"
