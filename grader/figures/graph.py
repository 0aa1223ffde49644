"""A computation graph, which flows from left to right."""

import math
from collections.abc import Mapping, Sequence

from grader.figures.canvas import LIGHT, Canvas, Figure, Point, on_curve, toward

_RADIUS = 19
_GAP = 125
_PITCH = 76


def computation_graph(
    inputs: Mapping[str, str], nodes: Sequence[tuple[str, str, Sequence[str]]], alt: str
) -> Figure:
    """`inputs` maps names to values. A node is its name, its operator and its operands' names."""
    centres = {name: (0.0, float(row * _PITCH)) for row, name in enumerate(inputs)}
    for name, _, operands in nodes:
        x = max(centres[operand][0] for operand in operands) + _GAP
        y = sum(centres[operand][1] for operand in operands) / len(operands)
        while any(math.dist((x, y), taken) < _PITCH for taken in centres.values()):
            y += _PITCH / 2
        centres[name] = (x, y)

    canvas = Canvas()
    for name, _, operands in nodes:
        end = centres[name]
        for operand in operands:
            start = centres[operand]
            via = _detour(start, end, [c for c in centres.values() if c not in (start, end)])
            canvas.arrow(toward(start, via, _RADIUS), via, toward(end, via, _RADIUS))
    for name, value in inputs.items():
        x, y = centres[name]
        canvas.circle((x, y), _RADIUS, fill=LIGHT)
        canvas.text((x, y), f"*{name}*")
        canvas.text((x - _RADIUS - 6, y), value, anchor="end")
    for name, operator, _ in nodes:
        x, y = centres[name]
        canvas.circle((x, y), _RADIUS)
        canvas.text((x, y), operator)
        canvas.text((x, y - _RADIUS - 11), f"*{name}*")
    return canvas.figure(alt)


def _detour(start: Point, end: Point, others: list[Point]) -> Point:
    """A control point that bows an edge round the nodes in its way."""
    x, y = on_curve((start, end), 0.5)
    if end[0] - start[0] > _GAP:
        for bow in (0, 1, -1, 2, -2, 3, -3):
            via = (x, y + bow * _PITCH)
            along = [on_curve((start, via, end), step / 20) for step in range(21)]
            if all(math.dist(a, b) > _RADIUS + 8 for a in along for b in others):
                return via
    return x, y
