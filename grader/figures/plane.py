"""A plane with axes and a grid, for points, decision boundaries, regions and graphs."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from grader.figures.canvas import GREY, INK, LIGHT, WHITE, Canvas, Figure, Point, label_box

_MOST_TICKS = 12
_TICK_SIZE = 12
_SHADE = "#d2d2d2"
_AROUND = ((1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1.4), (0, 1.4), (1.4, 0), (-1.4, 0))


class _Axis:
    """Round ticks that cover `values` and 0, with one to spare at each end."""

    def __init__(self, values: Sequence[float], pixels: float) -> None:
        low, high = min(0, *values), max(0, *values)
        scale = 10.0 ** math.floor(math.log10((high - low) or 1) - 1)
        steps = [scale * k for k in (1, 2, 5, 10, 20)]
        # Ticks with decimals need more room.
        step = next(s for s in steps if (high - low) / s <= _MOST_TICKS / (1 + (s < 1)))
        if all(value == int(value) for value in values):
            step = max(step, 1)
        first, last = math.floor(low / step) - 1, math.ceil(high / step) + 1
        self.ticks = [k * step for k in range(first, last + 1)]
        self.low, self.high = self.ticks[0], self.ticks[-1]
        self.scale = min(pixels / (last - first), 44) / step


class Plane:
    """Takes the plane's own coordinates, with y running up. The view covers `points`."""

    def __init__(
        self,
        points: Iterable[Sequence[float]],
        names: tuple[str, str] = ("*x*_1", "*x*_2"),
        size: Point = (300, 240),
    ) -> None:
        xs, ys = zip(*points, strict=True)
        self._x, self._y = _Axis(xs, size[0]), _Axis(ys, size[1])
        self._canvas = Canvas()
        self._keys = 0
        self._draw_axes(names)

    def point(self, at: Sequence[float], *, filled: bool = True, label: str = "") -> None:
        x, y = self._place(at)
        self._canvas.circle((x, y), 4.5, fill=INK if filled else WHITE)
        if label:
            reach = 6 + label_box((0, 0), label)[2]
            spots = [(x + dx * reach, y + dy * 12) for dx, dy in _AROUND]
            free = (spot for spot in spots if self._canvas.is_free(label_box(spot, label)))
            self._canvas.text(next(free, spots[0]), label)

    def boundary(self, weights: Sequence[float]) -> None:
        """The line w0 + w1 x + w2 y = 0, as far as it is in view."""
        x, y = self._x, self._y
        frame = [(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high), (x.low, y.low)]
        crossings = []
        for a, b in pairwise(frame):
            za, zb = (weights[0] + weights[1] * p[0] + weights[2] * p[1] for p in (a, b))
            if za * zb <= 0 and za != zb:
                t = za / (za - zb)
                crossings.append((a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])))
        if crossings:
            self.curve([min(crossings), max(crossings)])

    def region(self, corners: Sequence[Sequence[float]]) -> None:
        self._canvas.polygon(*map(self._place, corners), fill=_SHADE, colour=INK)

    def curve(self, points: Iterable[Sequence[float]], *, dashed: bool = False) -> None:
        """Straight pieces through `points`: the graph of a function, or a path."""
        self._canvas.line(*map(self._place, points), width=2, dashed=dashed)

    def key(self, label: str, *, filled: bool) -> None:
        """Says beside the plane what a filled or a hollow point stands for."""
        x, y = self._place((self._x.high, self._y.high))
        x, y = x + 44, y + 6 + 20 * self._keys
        self._keys += 1
        self._canvas.circle((x, y), 4.5, fill=INK if filled else WHITE)
        self._canvas.text((x + 10, y), label, anchor="start")

    def figure(self, alt: str) -> Figure:
        return self._canvas.figure(alt)

    def _place(self, at: Sequence[float]) -> Point:
        return at[0] * self._x.scale, -at[1] * self._y.scale

    def _draw_axes(self, names: tuple[str, str]) -> None:
        canvas = self._canvas
        left, bottom = self._place((self._x.low, self._y.low))
        right, top = self._place((self._x.high, self._y.high))
        # Numbers sit outside the grid, where no line or point can cover them.
        for tick in self._x.ticks:
            x = tick * self._x.scale
            canvas.line((x, bottom), (x, top), colour=LIGHT, width=0.8)
            if canvas.is_free(label_box((x, bottom + 12), f" {tick:g} ", _TICK_SIZE)):
                canvas.text((x, bottom + 12), f"{tick:g}", size=_TICK_SIZE)
        for tick in self._y.ticks:
            y = -tick * self._y.scale
            canvas.line((left, y), (right, y), colour=LIGHT, width=0.8)
            canvas.text((left - 8, y - 1), f"{tick:g}", size=_TICK_SIZE, anchor="end")
        canvas.arrow((left, 0), (right + 12, 0), colour=GREY)
        canvas.arrow((0, bottom), (0, top - 12), colour=GREY)
        canvas.text((right + 16, 0), names[0], anchor="start")
        canvas.text((0, top - 23), names[1])
