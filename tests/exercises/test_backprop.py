import math
import random
from itertools import pairwise

import numpy as np
import pytest
from grader.exercises.backprop.symbolic import layers_of
from grader.exercises.network import solver

import grader
from grader.exercise.bank import load_exercise
from grader.exercise.replay import Replay
from grader.exercise.variants import Request, make_variant
from grader.marking.question import mark_question

DIFFICULTIES = ("easy", "medium", "hard")
FUNCTIONS = {
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "tanh": math.tanh,
    "relu": lambda z: max(z, 0),
    "linear": lambda z: z,
}
MAZUR = {
    "x": [0.05, 0.1],
    "y": [0.01, 0.99],
    "weights": [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]],
    "activations": ["sigmoid", "sigmoid"],
    "rate": 0.5,
}


def steps(name, givens, **conventions):
    return grader.solve(name, givens=givens, conventions=conventions).steps


def drawn(name, count):
    exercise = load_exercise(name)
    for seed in range(count):
        yield exercise, make_variant(exercise, str(seed), Request(DIFFICULTIES[seed % 3]))


def squared_error(net, weights):
    a = net["x"]
    for rows, g in zip(weights, net["activations"], strict=True):
        a = [FUNCTIONS[g](row[0] + np.dot(row[1:], a)) for row in rows]
    return sum((t - v) ** 2 for t, v in zip(net["y"], a, strict=True))


def finite_difference(net, layer, k, j):
    errors = []
    for nudge in (1e-6, -1e-6):
        weights = [np.array(rows, dtype=float) for rows in net["weights"]]
        weights[layer - 2][k, j] += nudge
        errors.append(squared_error(net, weights))
    return (errors[0] - errors[1]) / 2e-6


def test_mazur():
    got = steps("backprop.step", MAZUR, loss="half")
    assert got["a2"] == pytest.approx([0.593269992, 0.596884378], abs=5e-10)
    assert got["a3"] == pytest.approx([0.75136507, 0.772928465], abs=5e-10)
    assert got["error"] == pytest.approx(0.298371109, abs=5e-10)
    assert got["grad3"][0][1] == pytest.approx(0.082167041, abs=5e-10)
    hidden, output = np.array(got["new2"]), np.array(got["new3"])
    published = [0.35891648, 0.408666186, 0.51130127, 0.561370121]
    assert output[:, 1:].ravel() == pytest.approx(published, abs=5e-10)
    published = [0.149780716, 0.19956143, 0.24975114, 0.29950229]
    assert hidden[:, 1:].ravel() == pytest.approx(published, abs=5e-9)
    # Mazur does not update biases.
    hidden[:, 0], output[:, 0] = 0.35, 0.6
    again = MAZUR | {"weights": [hidden.tolist(), output.tolist()]}
    error = steps("backprop.step", again, loss="half")["error"]
    assert error == pytest.approx(0.291027774, abs=5e-10)


def test_mazurs_erratum_is_the_updated_weights_mistake():
    replay = Replay(
        load_exercise("backprop.step"), MAZUR, {"loss": "half", "relu_slope_at_zero": 0}, 9, {}
    )
    slipped = replay.run(mistake="updated-weights").steps
    hidden, output = slipped["new2"].value, slipped["new3"].value
    hidden[:, 0], output[:, 0] = 0.35, 0.6
    assert squared_error(MAZUR, [hidden, output]) / 2 == pytest.approx(0.291027924, abs=5e-10)


def test_cs231n_sigmoid_neuron():
    inputs = {"w0": 2, "w1": -3, "b": -3, "x0": -1, "x1": -2}
    nodes = ["p * w0 x0", "q * w1 x1", "r + p q", "z + r b", "f sigmoid z"]
    got = steps("backprop.graph", {"inputs": inputs, "nodes": [n.split() for n in nodes]})
    assert got["values"][-1] == pytest.approx(0.73, abs=0.005)
    assert got["gradient"] == pytest.approx([-0.2, -0.39, 0.2, 0.39, -0.59], abs=0.005)


@pytest.mark.parametrize(("loss", "factor"), [("sum", 1), ("half", 1 / 2), ("mean", 1 / 3)])
def test_five_layers_agree_with_finite_differences(loss, factor):
    rng = np.random.default_rng(len(loss) + int(6 * factor))
    net = {
        "x": rng.normal(size=3).tolist(),
        "y": rng.normal(size=3).tolist(),
        "weights": [rng.normal(size=(n, m + 1)).tolist() for m, n in pairwise([3, 4, 6, 2, 3])],
        "activations": rng.permutation(list(FUNCTIONS)).tolist(),
        "rate": 0.3,
    }
    got = steps("backprop.step", net, loss=loss)
    assert got["error"] == pytest.approx(factor * squared_error(net, net["weights"]))
    for layer, rows in enumerate(net["weights"], 2):
        slopes = [factor * finite_difference(net, layer, *at) for at in np.ndindex(np.shape(rows))]
        slopes = np.reshape(slopes, np.shape(rows))
        assert np.allclose(got[f"grad{layer}"], slopes, atol=1e-6)
        assert np.allclose(got[f"delta{layer}"], slopes[:, 0], atol=1e-6)
        assert np.allclose(got[f"new{layer}"], rows - 0.3 * slopes, atol=1e-6)


@pytest.mark.parametrize("slope", [0, 1])
def test_a_sum_of_floating_point_dust_is_on_the_relu_corner(slope):
    net = {"x": [1, 1], "y": [1], "weights": [[[-0.3, 0.1, 0.2]]], "activations": ["relu"]}
    got = steps("backprop.step", net | {"rate": 1}, relu_slope_at_zero=slope)
    assert got["delta2"] == [-2 * slope]


def test_marked_gradients_agree_with_finite_differences():
    for _, variant in drawn("backprop.weight-gradient", 12):
        net = variant.givens
        if not solver.forward(net["weights"], net["activations"], net["x"])[0][0].all():
            continue  # ReLU's corner has no finite difference
        for part, (layer, k, j) in zip(variant.parts, net["marked"], strict=True):
            assert part.key[0] == pytest.approx(finite_difference(net, layer, k - 1, j), abs=1e-6)


def test_sympy_keys_agree_with_the_numpy_solver():
    rng = random.Random(0)
    for exercise, variant in drawn("backprop.symbolic", 30):
        replay = Replay.of(exercise, variant)
        given, work = replay.givens, replay.run()
        kind = variant.parts[0].kind
        values = {name: rng.uniform(0.1, 0.9) for name, _ in kind.variables}
        for name, definition in kind.where:
            values[name] = work.evaluate(definition, values)

        inputs, layers = layers_of(given)
        weights = [
            np.array([[0, *(values.get(f"w{n}", 0) for n in row)] for row in rows])
            for rows in given.links
        ]
        z, a = solver.forward(weights, given.activations, [values[x] for x in inputs])
        y = np.array([values[unit.target] for unit in layers[-1]])
        pull = (a[-1] - y) * (1 / (a[-1] * (1 - a[-1])) if given.cross_entropy else 2)
        expected = {}
        for i in reversed(range(len(weights))):
            delta = pull * solver.slope(given.activations[i], z[i], a[i + 1])
            slopes = solver.gradient(delta, a[i])[:, 1:]
            expected |= zip(np.ravel(given.links[i]), slopes.ravel(), strict=True)
            pull = solver.sent_back(weights[i], delta)
        for part, n in zip(variant.parts[1:], given.marked, strict=True):
            assert work.evaluate(part.key[0], values) == pytest.approx(expected[n])


@pytest.mark.parametrize(
    ("cross_entropy", "answer", "status"),
    [
        (False, "2(a-y)a(1-a) w3 (1-h1^2) x1", "correct"),
        (False, "-2(y-sigmoid(z)) e^(-z)/(1+e^(-z))^2 * w_3 x_1 / cosh(w1 x1)^2", "correct"),
        (False, "2(a-y)a(1-a) w3 x1", "mistake"),
        (False, "2(a-y)a(1-a) w4 (1-h1^2) x1", "wrong"),
        (True, "(a-y) w3 (1-tanh(u1)^2) x1", "correct"),
        (True, "(a-y) a (1-a) w3 (1-h1^2) x1", "wrong"),
    ],
)
def test_a_gradient_may_use_any_symbols_on_the_sheet(cross_entropy, answer, status):
    exercise = load_exercise("backprop.symbolic")
    givens = {"links": [[[1], [2]], [[3, 4]]], "activations": ["tanh", "sigmoid"], "marked": [1]}
    request = Request(pinned=givens | {"cross_entropy": cross_entropy})
    variant = make_variant(exercise, "", request)
    assert mark_question(exercise, variant, {"gradient1": answer})[1].status == status


def test_activation_slopes_agree_with_finite_differences():
    for exercise, variant in drawn("backprop.activation-slope", 30):
        work, at = Replay.of(exercise, variant).run(), variant.givens["at"]
        low, high = (work.evaluate(work.shown["function"], {"z": at + h}) for h in (-1e-6, 1e-6))
        assert variant.parts[1].key[0] == pytest.approx((high - low) / 2e-6, abs=1e-6)


def test_graph_gradients_agree_with_finite_differences():
    def output(inputs, nodes):
        values = dict(inputs)
        for name, operator, left, right in nodes:
            a, b = values[left], values[right]
            results = {"+": a + b, "-": a - b, "*": a * b, "max": max(a, b), "min": min(a, b)}
            values[name] = results[operator]
        return values["f"]

    for _, variant in drawn("backprop.graph", 30):
        inputs, nodes = variant.givens["inputs"], variant.givens["nodes"]
        slopes = [
            (output(inputs | {n: v + 1e-4}, nodes) - output(inputs | {n: v - 1e-4}, nodes)) / 2e-4
            for n, v in inputs.items()
        ]
        assert variant.parts[-1].key == pytest.approx(slopes, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "givens", "message"),
    [
        ("backprop.step", MAZUR | {"x": [1, 2, 3]}, "into layer 2 needs 4 numbers"),
        ("backprop.step", MAZUR | {"y": [1]}, "y needs 2 numbers"),
        ("backprop.step", MAZUR | {"activations": ["relu"]}, "Give 2 activations"),
        (
            "backprop.graph",
            {"inputs": {"x": 1, "y": 1}, "nodes": [["p", "max", "x", "y"], ["f", "*", "p", "x"]]},
            "tie",
        ),
        (
            "backprop.symbolic",
            {"links": [[[1]], [[1]]], "activations": ["tanh", "tanh"], "marked": [1]},
            "a number of its own",
        ),
    ],
)
def test_unusable_givens_are_explained(name, givens, message):
    with pytest.raises(grader.InputError, match=message):
        steps(name, givens)


@pytest.mark.parametrize("name", ["backprop.deltas", "backprop.weight-gradient"])
@pytest.mark.parametrize(("slope_digits", "delta_digits"), [(4, 4), (15, 4), (4, 15), (15, 15)])
def test_any_way_of_rounding_from_the_printed_table_is_right(name, slope_digits, delta_digits):
    for exercise, variant in drawn(name, 45):
        net = variant.givens
        z, a = solver.forward(net["weights"], net["activations"], net["x"])
        a = [values.round(4) for values in a]
        pull, answers = 2 * (a[-1] - net["y"]), {}
        for i in reversed(range(len(z))):
            slopes = solver.slope(net["activations"][i], z[i], a[i + 1]).round(slope_digits)
            delta = answers[f"delta{i + 2}"] = (pull * slopes).round(delta_digits)
            pull = solver.sent_back(np.array(net["weights"][i]), delta)
        for part, (layer, k, j) in enumerate(net.get("marked", []), 1):
            answers[f"gradient{part}"] = answers[f"delta{layer}"][k - 1] * [1, *a[layer - 2]][j]
        typed = {step: str(value.round(4).tolist()) for step, value in answers.items()}
        assert {mark.status for mark in mark_question(exercise, variant, typed)} == {"correct"}
