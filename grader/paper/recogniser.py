"""Reads a box's strokes with the text recogniser that ships in the rapidocr package.

The model gives each thin slice of a picture a probability for every character, or for none. A
text's likelihood sums all the ways in which the slices can spell it (CTC).
"""

import re
from collections import Counter, defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from grader.paper.aligning import SCALE
from grader.paper.ink import Shade

_MODEL = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT = 48
# What the model takes each character of a number for. The first stands for no character.
_ALIKE = {
    "": " '\"`’‘+",
    "0": "0OoDQ°〇Θθ⁰₀",
    "1": "1lI|i!丨¹₁",
    "2": "2Zz²₂",
    "3": "3³₃",
    "4": "4⁴₄",
    "5": "5Ss⁵₅",
    "6": "6bG",
    "7": "7",
    "8": "8B",
    "9": "9gq",
    ".": ".,·，。、．",
    "-": "-_−–—一~",
    "/": "/",
}
_LETTERS = list(_ALIKE)
_NUMBER = re.compile(r"-?(?:\d+(?:\.\d+)?|\.\d+|\d+/[1-9]\d*)")
# The writing's height in pixels, and how much it is widened. Each view errs in its own way.
_VIEWS = ((32, 1.0), (26, 1.3), (38, 0.85))
# A first view that is this sure is not checked by the others.
_SURE = 0.98
_BEAM, _KEPT = 12, 10


def read_number(strokes: Shade) -> list[tuple[str, float]]:
    """The likeliest numbers, with probabilities that sum to little if it is no number at all."""
    sign, digits = _split_minus(strokes)
    total: defaultdict[str, float] = defaultdict(float)
    for used, view in enumerate(_VIEWS, 1):
        for text, chance in _spellings(_slices(digits, *view) @ _folding()).items():
            text = sign + text.removeprefix(sign).removesuffix(".")
            if _NUMBER.fullmatch(text):
                total[text] += chance
        if max(total.values(), default=0) > _SURE * used:
            break
    return [(text, round(chance / used, 5)) for text, chance in Counter(total).most_common(_KEPT)]


def read_words(strokes: Shade) -> str:
    best = _slices(strokes, 32, 1.0).argmax(axis=1)
    firsts = best[np.flatnonzero(np.diff(best, prepend=0))]
    return "".join(_characters()[index] for index in firsts).strip()


def _split_minus(strokes: Shade) -> tuple[str, Shade]:
    """The model often loses a minus, or takes it for a 1. Its shape is a better guide."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((strokes > 0.25).astype(np.uint8))
    if count < 3:
        return "", strokes
    first = 1 + int(stats[1:, 0].argmin())
    left, top, width, height, _ = stats[first]
    rest = strokes * (cv2.dilate((labels == first).astype(np.uint8), np.ones((3, 3), "B")) == 0)
    x, y, w, h = cv2.boundingRect((rest > 0.25).astype(np.uint8))
    is_dash = width >= max(1.4 * height, 0.17 * h) and height < 0.45 * h
    level = (top + height / 2 - y) / max(h, 1)
    if is_dash and 0.1 < level < 0.97 and left + 0.6 * width < x:
        return "-", rest[y : y + h, x : x + w]
    return "", strokes


def _slices(strokes: Shade, height: int, stretch: float) -> NDArray[np.float32]:
    share = height / max(strokes.shape[0], 6 * SCALE)
    size = max(1, round(strokes.shape[1] * share * stretch)), max(1, round(len(strokes) * share))
    shrinks = cv2.INTER_AREA if share < 1 else cv2.INTER_CUBIC
    canvas = np.zeros((_HEIGHT, max(48, (size[0] + 31) // 8 * 8)), np.float32)
    top, left = (_HEIGHT - size[1]) // 2, (canvas.shape[1] - size[0]) // 2
    canvas[top:, left:][: size[1], : size[0]] = cv2.resize(strokes, size, interpolation=shrinks)
    picture = np.repeat(1 - 2 * np.clip(canvas, 0, 1)[None, None], 3, axis=1)
    return np.asarray(_session().run(None, {"x": picture})[0][0])


def _spellings(slices: NDArray[Any]) -> dict[str, float]:
    """A beam search. A path is its text, and the letter of its last slice."""
    paths = {("", ""): 1.0}
    for chances in slices.tolist():
        likely = [pair for pair in zip(_LETTERS, chances, strict=True) if pair[1] > 5e-4]
        longer: defaultdict[tuple[str, str], float] = defaultdict(float)
        for (text, last), so_far in paths.items():
            for letter, chance in likely:
                longer[text if letter == last else text + letter, letter] += so_far * chance
        paths = dict(Counter(longer).most_common(2 * _BEAM))
    texts: defaultdict[str, float] = defaultdict(float)
    for (text, _), chance in paths.items():
        texts[text] += chance
    return texts


@cache
def _session() -> onnxruntime.InferenceSession:
    # The package is not imported: all that it would add is a downloader for other models.
    package = find_spec("rapidocr")
    if package is None or package.origin is None:
        raise ModuleNotFoundError(name="rapidocr")
    onnxruntime.disable_telemetry_events()
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = settings.inter_op_num_threads = 1
    path = Path(package.origin).parent / _MODEL
    return onnxruntime.InferenceSession(path, settings, ["CPUExecutionProvider"])


@cache
def _characters() -> list[str]:
    return ["", *_session().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _folding() -> NDArray[np.float32]:
    """Sums the model's characters into those of a number."""
    column = {char: index for index, alike in enumerate(_ALIKE.values()) for char in alike}
    matrix = np.zeros((len(_characters()), len(_ALIKE)), np.float32)
    for row, char in enumerate(_characters()):
        if char in column or row == 0:
            matrix[row, column.get(char, 0)] = 1
    return matrix
