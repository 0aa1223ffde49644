import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit

import grader
from grader.exercise.draw import DIFFICULTIES


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize(("loss", "factor"), [("sum", 1), ("half", 0.5), ("mean", 1)])
def test_gradients_through_time_match_finite_differences(difficulty, loss, factor):
    solved = grader.solve("recurrent.through-time", None, {"loss": loss}, difficulty=difficulty)
    given = solved.givens

    def error(parameters):
        h = [given["h0"]]
        for x in given["x"]:
            h.append(np.tanh(parameters @ [h[-1], x, 1]))
        return factor * (np.subtract(h[-len(given["targets"]) :], given["targets"]) ** 2).sum()

    slopes = approx_fprime([given[name] for name in "wub"], error)
    assert solved.steps["gradient"] == pytest.approx(slopes, abs=1e-5)


def test_an_lstm_step_and_its_gradient_along_the_cell():
    solved = grader.solve("recurrent.lstm", difficulty="hard")
    given, steps = solved.givens, solved.steps
    f, i, o, g = (np.dot(row, [*given["x"], given["h"], 1]) for row in given["weights"])

    def states(previous):
        cell = expit(f) * previous[0] + expit(i) * np.tanh(g)
        return np.array([expit(o) * np.tanh(cell), cell])

    assert [steps["hidden"], steps["cell"]] == pytest.approx(states([given["c"]]))
    slopes = approx_fprime([given["c"]], lambda c: states(c) @ given["upstream"])
    assert [steps["grad_previous"]] == pytest.approx(slopes, abs=1e-5)


def test_an_lstm_with_its_input_shut_and_its_forget_gate_open_remembers():
    weights = [[0, 0, 40], [0, 0, -40], [1, 1, 0], [1, 1, 0]]
    steps = grader.solve("recurrent.lstm", {"x": [3], "h": 0.2, "c": 1.7, "weights": weights}).steps
    assert steps["cell"] == pytest.approx(1.7)


@pytest.mark.parametrize(
    ("name", "givens", "says"),
    [
        ("through-time", {"x": [1, 2], "targets": [0, 0, 0], "w": 1, "u": 1}, "more targets"),
        ("lstm", {"x": [1], "h": 0, "c": 0, "weights": [[1, 2, 3]]}, "4 rows of 3"),
    ],
)
def test_givens_that_do_not_fit_are_refused(name, givens, says):
    with pytest.raises(grader.InputError, match=says):
        grader.solve(f"recurrent.{name}", givens)
