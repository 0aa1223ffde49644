from itertools import pairwise

import numpy as np
import pytest
from grader.exercises.network import solver

import grader


def steps(name, givens, **conventions):
    return grader.solve(name, givens=givens, conventions=conventions).steps


@pytest.mark.parametrize(
    ("x", "z", "h", "y"),
    [
        ([0, 0], [0, -1], [0, 0], 0),
        ([0, 1], [1, 0], [1, 0], 1),
        ([1, 0], [1, 0], [1, 0], 1),
        ([1, 1], [2, 1], [2, 1], 0),
    ],
)
def test_goodfellow_xor(x, z, h, y):
    weights, activations = [[[0, 1, 1], [-1, 1, 1]], [[0, 1, -2]]], ["relu", "linear"]
    got = steps("network.forward", {"x": x, "weights": weights, "activations": activations})
    assert (got["a2"], got["a3"]) == (h, [y])
    assert solver.forward(weights, activations, x)[0][0].tolist() == z


@pytest.mark.parametrize(
    ("sizes", "weights", "biases", "total"), [([3, 4, 2], 20, 6, 26), ([3, 4, 4, 1], 32, 9, 41)]
)
def test_cs231n_parameter_counts(sizes, weights, biases, total):
    got = steps("network.parameters", {"sizes": sizes})
    assert (sum(got["weights"]), got["biases"], got["total"]) == (weights, biases, total)


def test_a_layer_without_biases():
    assert steps("network.parameters", {"sizes": [3, 4, 2], "unbiased": [2]})["total"] == 22


@pytest.mark.parametrize(
    ("loss", "errors", "total"),
    [("sum", [0.06, 1.5], 0.78), ("half", [0.03, 0.75], 0.78), ("mean", [0.02, 0.5], 0.26)],
)
def test_error_under_each_loss(loss, errors, total):
    givens = {"outputs": [[0.8, 0.1, 0.1], [0.5, 0.5, 0]], "classes": [1, 3]}
    got = steps("network.error", givens, loss=loss)
    assert got["labels"] == [[1, 0, 0], [0, 0, 1]]
    assert got["errors"] == pytest.approx(errors)
    assert got["total"] == pytest.approx(total)


@pytest.mark.parametrize("offset", [0, 1000])
def test_softmax_agrees_with_finite_differences(offset):
    logits = np.random.default_rng(offset).normal(size=4) + offset

    def loss(z):
        return np.logaddexp.reduce(z / 2) - z[2] / 2

    got = steps("network.softmax", {"logits": logits.tolist(), "label": 3, "temperature": 2})
    assert got["loss"] == pytest.approx(loss(logits))
    assert sum(got["probabilities"]) == pytest.approx(1)
    slopes = [(loss(logits + h) - loss(logits - h)) / 2e-4 for h in 1e-4 * np.eye(4)]
    assert got["gradient"] == pytest.approx(slopes, abs=1e-7)


def test_the_collapsed_layer_computes_what_the_network_does():
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=(n, m + 1)).tolist() for m, n in pairwise([3, 5, 4, 2])]
    got = steps("network.collapse", {"weights": weights})
    for x in rng.normal(size=(5, 3)):
        output = solver.forward(weights, ["linear"] * 3, x)[1][-1]
        assert got["matrix"] @ x + got["bias"] == pytest.approx(output)


def test_the_sigmoid_survives_huge_sums():
    assert solver.activate("sigmoid", np.array([-1e6, 0, 1e6])).tolist() == [0, 0.5, 1]
