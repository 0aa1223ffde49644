import numpy as np
import pytest
from scipy.optimize import rosen_der
from scipy.signal import lfilter

import grader
from grader import InputError


def test_steps_agree_with_scipy_on_rosenbrock():
    givens = {"function": "100(y - x^2)^2 + (1 - x)^2", "start": [-1, 2], "rate": 0.001}
    point = np.array([-1.0, 2.0])
    for _ in range(50):
        point -= 0.001 * rosen_der(point)
    assert grader.solve("descent.step", givens | {"steps": 50}).steps["point50"] == pytest.approx(
        point
    )


def test_marks_for_a_step():
    givens = {"function": "x^2 + x y + 2 y^2", "start": [1, 2], "rate": 0.1}
    solved = grader.solve("descent.step", givens)

    def verdicts(**typed):
        return [mark.mistake or mark.status for mark in solved.mark(typed).values()]

    assert verdicts(gradient="2x + y, x + 4y", point1="0.6, 1.1") == ["correct", "correct"]
    assert verdicts(gradient="2x + y, x + 4y", point1="0.6, 1.14")[1] == "one-after-another"
    assert verdicts(gradient="2x, 4y", point1="0.8, 1.2") == ["wrong", "carried"]


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_step_sizes_agree_with_running_descent(difficulty):
    for seed in range(10):
        solved = grader.solve("descent.step-size", seed=seed, difficulty=difficulty)
        hessian = np.array(solved.variant.givens["hessian"])

        def growth(rate, steps=1, hessian=hessian):
            one = np.eye(len(hessian)) - rate * hessian
            return np.linalg.norm(np.linalg.matrix_power(one, steps), 2)

        limit, best = solved.variant.parts[0].key[1], solved.steps["fastest"]
        assert growth(0.99 * limit, 500) < 0.01 and growth(1.01 * limit, 500) > 100
        assert growth(best) < min(growth(0.99 * best), growth(1.01 * best))


def test_momentum_agrees_with_the_heavy_ball_recurrence():
    hessian, linear = np.array([[4, 1], [1, 2]]), np.array([1, -3])
    before = point = np.array([2.0, -1.0])
    for _ in range(20):
        before, point = point, point - 0.1 * (hessian @ point + linear) + 0.8 * (point - before)
    givens = {"hessian": hessian.tolist(), "linear": [1, -3], "start": [2, -1], "rate": 0.1}
    found = grader.solve("descent.momentum", givens | {"beta": 0.8, "steps": 20}).steps
    assert found["point20"] == pytest.approx(point)


def test_adam_agrees_with_weighted_averages_of_all_gradients():
    x, slopes = 3.0, []

    def average(values, decay):
        return lfilter([1], [1, -decay], values)[-1] / sum(decay**k for k in range(len(values)))

    for _ in range(10):
        slopes.append(4 * x - 1)
        x -= 0.5 * average(slopes, 0.9) / (average(np.square(slopes), 0.999) ** 0.5 + 1e-8)
    givens = {"hessian": [[4]], "linear": [-1], "start": [3], "rate": 0.5, "method": "adam"}
    found = grader.solve("descent.momentum", givens | {"steps": 10, "epsilon": 1e-8}).steps
    assert found["point10"] == pytest.approx(x)


@pytest.mark.parametrize(
    ("name", "givens", "message"),
    [
        ("step", {"function": "x^4", "start": [9], "rate": 1, "steps": 99}, "too large"),
        ("step", {"function": "1/x", "start": [0], "rate": 1}, "undefined"),
        ("step", {"function": "x + q", "start": [1], "rate": 1}, "q"),
        ("step-size", {"hessian": [[1, 2], [2, 1]]}, "positive definite"),
        ("step-size", {"hessian": [[1, 2], [0, 1]]}, "symmetric"),
        ("momentum", {"hessian": [[2]], "start": [0], "rate": 1, "method": "adam"}, "divide by 0"),
    ],
)
def test_unusable_givens(name, givens, message):
    with pytest.raises(InputError, match=message):
        grader.solve(f"descent.{name}", givens)


def test_an_endless_interval_is_not_right():
    solved = grader.solve("descent.step-size", {"hessian": [[4]]})
    assert solved.mark({"converges": "0 < eta < 1/2"})["converges"].status == "correct"
    assert solved.mark({"converges": "(0, inf)"})["converges"].mistake == "overshoot-ignored"
