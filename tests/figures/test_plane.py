import re

import pytest

from grader.figures.plane import Plane


@pytest.mark.parametrize("scale", [0.001, 0.3, 1, 7, 1000, 1e9])
def test_any_scale_fits_the_page_with_clear_labels(scale):
    points = [(-3 * scale, 2 * scale), (4 * scale, -5 * scale), (scale, scale)]
    plane = Plane(points)
    for name, point in zip("ABC", points, strict=True):
        plane.point(point, label=name)
    plane.key("output 1", filled=True)
    figure = plane.figure("Three points.")
    assert figure.width <= 560 and not figure.collisions()


@pytest.mark.parametrize("weights", [(-1, 1, 0), (-2, 0, 1), (1, 1, -1)])
def test_a_boundary_passes_through_a_point_on_it(weights):
    plane = Plane([(1, 2), (-3, -3)])
    plane.boundary(weights)
    plane.point((1, 2))
    svg = plane.figure("A line.").svg
    x0, y0, x1, y1 = map(float, re.search(r'"M([^"]*)"[^>]*stroke-width="2"', svg)[1].split())
    x, y = map(float, re.search(r'cx="(\S+)" cy="(\S+)"', svg).groups())
    assert (x0, y0) != (x1, y1) and x > 0 > y
    assert (x1 - x0) * (y - y0) == pytest.approx((y1 - y0) * (x - x0), abs=50)
