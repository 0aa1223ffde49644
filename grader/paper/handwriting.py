"""A drawn hand, for the demo and the tests: pen strokes for digits and signs."""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Each is a run of points, in a line of height 100 with y downward.
Strokes = list[NDArray[Any]]

# Points that the pen passes through, as x,y. A bar lifts the pen or turns a sharp corner.
_GLYPHS = {
    "0": "32,0 8,22 3,62 24,100 50,74 54,28 36,1 24,6",
    "1": "10,16 24,0 | 24,0 22,50 20,100",
    "2": "5,24 26,0 50,18 38,56 3,100 | 3,100 30,97 58,98",
    "3": "6,12 30,0 48,20 22,46 | 22,46 52,66 36,97 2,90",
    "4": "18,0 10,34 2,64 | 2,64 30,63 60,61 | 45,8 44,55 42,100",
    "5": "12,2 7,46 | 7,46 34,39 52,68 30,99 2,90 | 12,2 54,0",
    "6": "46,0 16,30 4,74 26,100 50,78 32,53 6,70",
    "7": "2,2 28,2 54,0 | 54,0 34,50 20,100",
    "8": "46,12 26,0 8,20 28,48 50,76 27,100 5,78 28,48 46,12",
    "9": "50,12 26,0 4,24 22,48 50,24 | 51,6 48,55 38,100",
    "-": "0,55 22,54 42,53",
    ".": "4,95 8,97 5,100 3,97 6,96",
    ",": "10,90 8,106 0,120",
    "/": "44,-8 22,50 0,110",
    "x": "0,0 50,52 100,100 | 100,0 48,50 0,100",
}


def can_draw(text: str) -> bool:
    return set(text) <= _GLYPHS.keys()


class Hand:
    """One writer: their slant and width stay the same, and no two of their digits do."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.slant, self.width = rng, rng.uniform(-0.05, 0.2), rng.uniform(0.9, 1.15)

    def __call__(self, text: str) -> Strokes:
        strokes, left, rng = Strokes(), 0.0, self.rng
        for char in text:
            wobble = np.array([[rng.gauss(0, 0.04) for _ in "xy"] for _ in "xy"])
            shape = np.array([[self.width, 0], [-self.slant, 1]]) + wobble
            glyph = [_smooth(_points(run)) @ shape for run in _GLYPHS[char].split("|")]
            xs = np.concatenate(glyph)[:, 0]
            offset = np.array([left - xs.min(), rng.gauss(0, 2)])
            strokes += [run + offset for run in glyph]
            left += np.ptp(xs) + rng.uniform(14, 24)
        return strokes


def _points(run: str) -> NDArray[Any]:
    return np.array([point.split(",") for point in run.split()], float)


def _smooth(points: NDArray[Any]) -> NDArray[Any]:
    """A Catmull-Rom spline through the points."""
    padded = np.concatenate([points[:1], points, points[-1:]])
    basis = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    weights = np.vander(np.linspace(0, 1, 8), 4, increasing=True) @ basis
    return np.concatenate([weights @ padded[n : n + 4] for n in range(len(points) - 1)])
