import numpy as np
import pytest

import grader
from grader import InputError

TRIANGLE = {"target": [[0, 0], [3, 0], [0, 2]]}
ABS = {"knots": [[0, 0]], "left": -1, "right": 1}
HAT = {"knots": [[0, 0], [3, 1], [4, 0]], "left": 0, "right": 0}


def mark(name, givens, typed):
    return grader.solve(f"network.{name}", givens).mark({"weights": typed})["weights"]


def verdict(name, givens, typed):
    found = mark(name, givens, typed)
    return found.mistake or found.status


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("-0.5 1 1  -1.5 1 1  -0.5 1 -1", "correct"),
        ("-10 20 20  30 -20 -20  -30 20 20", "correct"),
        ("-10 20 20  30 -20 -20  -10 20 20", "output-bias"),
        ("-0.5 1 1  -2.5 1 1  -0.5 1 -1", "dead-unit"),
        ("0.5 1 1  1.5 1 1  0.5 1 -1", "bias-sign"),
        ("-0.5 1 0  -0.5 0 1  -0.5 1 1", "wrong"),
    ],
)
def test_xor(typed, expected):
    assert verdict("design", {"target": "a xor b"}, typed) == expected


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("0 1 0  0 0 1  6 -2 -3  -3 1 1 1", True),
        ("0, -1, 0, 0, 0, -5, -1, 1/3, 1/2, 0.5, -1, -1, -1", True),
        ("0 1 0  0 0 1  6.0001 -2 -3  -3 1 1 1", False),
        ("0 1 0  0 0 1  6 -2 -3  -2 1 1 1", False),
        ("0 0 0  0 0 0  0 0 0  0 0 0 0", False),
    ],
)
def test_a_region_is_judged_everywhere(typed, right):
    assert (verdict("design", TRIANGLE, typed) == "correct") == right


@pytest.mark.parametrize(
    ("givens", "typed", "expected"),
    [
        (ABS, "0 1  0 -1  0 1 1", "correct"),
        (ABS, "0, -3, 0, sqrt(2), 0, 1/3, 1/sqrt(2)", "correct"),
        (ABS, "0 1  0 0  0 1 0", "one-branch"),
        # Right for all x above -1000.
        (ABS, "0 1  1000 1  1000 2 -1", "one-branch"),
        (ABS, "0.0001 1  0 -1  0 1 1", "wrong"),
        (HAT, "0, 1, -3, 1, -4, 1, 0, 1/3, -4/3, 1", "correct"),
        (HAT, "4, -1, 3, -1, 0, -1, 0, 1, -4/3, 1/3", "correct"),
        (HAT, "0, 1, 3, 1, 4, 1, 0, 1/3, -4/3, 1", "bias-sign"),
        (HAT, "0, 1, -3, 1, -4, 1, 0, 1/3, -1, 0", "slopes-not-changes"),
        (HAT, "0 0 0 0 0 0 0 0 0 0", "wrong"),
    ],
)
def test_relu_designs(givens, typed, expected):
    assert verdict("relu-design", givens, typed) == expected


def test_a_key_with_thirds_is_right_as_printed():
    key = grader.solve("network.relu-design", HAT).variant.parts[0].answer
    assert verdict("relu-design", HAT, key) == "correct"


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_relu_keys_agree_with_interpolation(difficulty):
    x = np.linspace(-30, 30, 601)
    for seed in range(20):
        solved = grader.solve("network.relu-design", seed=seed, difficulty=difficulty)
        givens, flat = solved.variant.givens, np.array(solved.steps["weights"])
        xs, ys = np.transpose(givens["knots"])
        beyond = givens["left"] * (x - xs[0]).clip(max=0) + givens["right"] * (x - xs[-1]).clip(0)
        end = len(flat) // 3 * 2
        hidden = (flat[:end:2] + np.outer(x, flat[1:end:2])).clip(0)
        assert flat[end] + hidden @ flat[end + 1 :] == pytest.approx(np.interp(x, xs, ys) + beyond)


def test_region_keys_agree_with_barycentric_coordinates():
    points = np.c_[np.ones(2000), np.random.default_rng(1).uniform(-6, 6, (2000, 2))]
    for seed in range(20):
        solved = grader.solve("network.design", seed=seed, difficulty="hard")
        flat, corners = np.array(solved.steps["weights"]), solved.variant.givens["target"]
        inside = (points @ np.linalg.inv(np.c_[np.ones(3), corners]) > 0).all(axis=1)
        hidden = points @ flat[:9].reshape(3, 3).T >= 0
        assert np.array_equal(flat[9] + hidden @ flat[10:] >= 0, inside)


@pytest.mark.parametrize(
    ("name", "givens", "message"),
    [
        ("design", {"target": [[0, 0], [2, 2], [2, 0], [0, 2]]}, "convex"),
        ("design", {"target": "a xor b xor c xor d xor e"}, "hidden units"),
        ("relu-design", ABS | {"left": 0, "right": 0}, "constant"),
        ("relu-design", ABS | {"knots": [[1, 0], [1, 2]]}, "increasing"),
    ],
)
def test_unusable_givens(name, givens, message):
    with pytest.raises(InputError, match=message):
        grader.solve(f"network.{name}", givens)
