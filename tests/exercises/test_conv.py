from itertools import product

import numpy as np
import pytest
from scipy import signal as scipy_signal

import grader
from grader import InputError

IMAGE = [[0, 1, 2], [3, 4, 5], [6, 7, 8]]
KERNEL = [[0, 1], [2, 3]]


def steps(name, flip=True, **givens):
    return grader.solve(f"conv.{name}", givens=givens, conventions={"kernel_flip": flip}).steps


def test_lecture_question_and_its_mistake():
    solved = grader.solve("conv.1d", givens={"signal": [1, 2, 3, 4, 5, 6], "kernel": [-1, 1, 1]})
    assert solved.steps["output"] == [0, 1, 2, 3]
    assert solved.mark({"output": "4 5 6 7"})["output"].mistake == "unflipped"


@pytest.mark.parametrize(
    ("flip", "padding", "published"),
    [
        (True, "full", [0, 1, 2.5, 4, 1.5]),
        (True, "same", [1, 2.5, 4]),
        (True, "valid", [2.5]),
        (False, "full", [0.5, 2, 3.5, 3, 0]),
        (False, "same", [2, 3.5, 3]),
        (False, "valid", [3.5]),
    ],
)
def test_numpy_documentation(flip, padding, published):
    found = steps("1d", flip, signal=[1, 2, 3], kernel=[0, 1, 0.5], padding=padding)
    assert found["output"] == published


@pytest.mark.parametrize("padding", ["valid", "same", "full"])
def test_1d_agrees_with_numpy(padding):
    rng = np.random.default_rng(0)
    for width, stride, flip in product([1, 2, 3, 4, 6, 7, 14], [1, 3], [True, False]):
        u, w = rng.integers(-9, 9, 14).tolist(), rng.integers(-9, 9, width).tolist()
        expected = (np.convolve if flip else np.correlate)(u, w, padding)[::stride]
        found = steps("1d", flip, signal=u, kernel=w, padding=padding, stride=stride)
        assert found["output"] == expected.tolist()


def test_same_padding_keeps_the_length_of_a_short_signal():
    found = steps("1d", signal=[1, 2], kernel=[3, 4, 5, 6], padding="same")
    assert found["output"] == scipy_signal.convolve([1, 2], [3, 4, 5, 6], "same").tolist()


@pytest.mark.parametrize(
    ("givens", "published"),
    [
        ({}, [[19, 25], [37, 43]]),
        ({"padding": 1}, [[0, 3, 8, 4], [9, 19, 25, 10], [21, 37, 43, 16], [6, 7, 8, 0]]),
        ({"padding": 1, "stride": [3, 2]}, [[0, 8], [6, 8]]),
        (
            {
                "image": [IMAGE, [[1, 2, 3], [4, 5, 6], [7, 8, 9]]],
                "kernel": [KERNEL, [[1, 2], [3, 4]]],
            },
            [[56, 72], [104, 120]],
        ),
    ],
)
def test_dive_into_deep_learning(givens, published):
    assert steps("2d", False, **{"image": IMAGE, "kernel": KERNEL} | givens)["output"] == published


@pytest.mark.parametrize("padding", ["valid", "same", "full"])
def test_2d_agrees_with_scipy(padding):
    rng = np.random.default_rng(1)
    for shape, flip in product([(1, 2), (2, 2), (3, 4), (3, 3)], [True, False]):
        image, kernel = rng.integers(-9, 9, (2, 6, 7)), rng.integers(-9, 9, (2, *shape))
        method = scipy_signal.convolve if flip else scipy_signal.correlate
        expected = method(image[0], kernel[0], padding) + method(image[1], kernel[1], padding)
        givens = {"image": image.tolist(), "kernel": kernel.tolist(), "stride": [2, 3]}
        assert steps("2d", flip, padding=padding, **givens)["output"] == expected[::2, ::3].tolist()


def test_lecture_letters():
    solved = grader.solve("conv.symbolic", givens={"signal": [*"abcdef"], "kernel": [*"zyx"]})
    typed = "xa + yb + zc, xb + yc + zd, xc + yd + ze, xd + ye + zf"
    assert solved.mark({"output": typed})["output"].status == "correct"
    swapped = typed.translate(str.maketrans("xz", "zx"))
    assert solved.mark({"output": swapped})["output"].mistake == "unflipped"


def test_letters_with_numbers_and_padding():
    givens = {"signal": ["a", "b", 3], "kernel": [-2, "x"], "padding": "full"}
    solved = grader.solve("conv.symbolic", givens=givens)
    assert solved.mark({"output": "-2a, ax - 2b, bx - 6, 3x"})["output"].status == "correct"


@pytest.mark.parametrize(("flip", "padding"), list(product([True, False], ["valid", "full"])))
def test_kernel_is_recovered(flip, padding):
    u, w = [3, -1, 4, 1, -5, 9, 2], [2, -7, 1]
    output = (np.convolve if flip else np.correlate)(u, w, padding).tolist()
    assert steps("kernel", flip, signal=u, output=output, width=3, padding=padding)["kernel"] == w


@pytest.mark.parametrize(("flip", "window"), list(product([True, False], [1, 2, 3])))
def test_gradients_agree_with_finite_differences(flip, window):
    rng = np.random.default_rng(2)
    u, w, upstream = rng.normal(size=9), rng.normal(size=3), rng.normal(size=7 // window)

    def error(u, w):
        s = (np.convolve if flip else np.correlate)(u, w, "valid")
        return s[: len(upstream) * window].reshape(-1, window).max(1) @ upstream

    givens = {"signal": u.tolist(), "kernel": w.tolist(), "upstream": upstream.tolist()}
    found = steps("gradient", flip, window=window, **givens)
    by_w = [(error(u, w + h) - error(u, w - h)) / 2e-6 for h in np.eye(3) * 1e-6]
    by_u = [(error(u + h, w) - error(u - h, w)) / 2e-6 for h in np.eye(9) * 1e-6]
    assert found["grad_kernel"] == pytest.approx(by_w, abs=1e-6)
    assert found["grad_signal"] == pytest.approx(by_u, abs=1e-6)


def test_lenet():
    layers = [
        {"op": "conv", "out": 6, "k": 5, "stride": 1, "pad": 2},
        {"op": "pool", "k": 2, "stride": 2},
        {"op": "conv", "out": 16, "k": 5, "stride": 1},
        {"op": "pool", "k": 2, "stride": 2},
        *({"op": "dense", "out": units} for units in (120, 84, 10)),
    ]
    assert steps("shapes", channels=1, size=28, layers=layers) == {
        "shape1": [6, 28, 28],
        "shape2": [6, 14, 14],
        "shape3": [16, 10, 10],
        "shape4": [16, 5, 5],
        "parameters": [156, 2416, 48120, 10164, 850],
        "total": 61706,
    }


@pytest.mark.parametrize("seed", range(6))
def test_receptive_field_by_tracing_pixels(seed):
    solved = grader.solve("conv.receptive-field", seed=seed, difficulty="hard")
    layers = solved.givens["layers"]

    def pixels(unit):
        seen = {unit}
        for layer in reversed(layers):
            taps = range(0, layer["k"] * layer["dilation"], layer["dilation"])
            seen = {place * layer["stride"] + tap for place in seen for tap in taps}
        return seen

    assert solved.steps[f"field{len(layers)}"] == max(pixels(0)) + 1
    assert solved.steps["jump"] == min(pixels(1))


@pytest.mark.parametrize(
    ("name", "givens", "message"),
    [
        ("1d", {"signal": [1], "kernel": [1, 2]}, "does not fit"),
        ("1d", {"signal": [1], "kernel": [1], "padding": -1}, "padding"),
        ("2d", {"image": [[1, 2], [3]], "kernel": [[1]]}, "must be a matrix"),
        ("2d", {"image": [IMAGE, IMAGE], "kernel": KERNEL}, "same number of channels"),
        ("2d", {"image": KERNEL, "kernel": IMAGE}, "does not fit"),
        ("symbolic", {"signal": [1, 2], "kernel": [1]}, "needs a letter"),
        ("kernel", {"signal": [1, 1, 1], "output": [2, 2], "width": 2}, "Many kernels"),
        ("kernel", {"signal": [1, 2, 3, 4], "output": [1, 2, 9], "width": 2}, "No kernel"),
        ("gradient", {"signal": [1, 2, 3], "kernel": [1, 2], "upstream": [1]}, "needs 2 numbers"),
        ("shapes", {"channels": 1, "size": 4, "layers": [{"op": "conv", "k": 3}]}, "out and k"),
    ],
)
def test_unusable_givens(name, givens, message):
    with pytest.raises(InputError, match=message):
        steps(name, **givens)
