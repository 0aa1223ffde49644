from itertools import pairwise

import pytest

from grader.figures.graph import computation_graph
from grader.figures.network import network, unit


@pytest.mark.parametrize("label", [1, -1.5, -0.123456, "*w*_{12}"])
@pytest.mark.parametrize("sizes", [(5, 1), (2, 2, 1), (3, 3, 3), (2, 3, 2, 3), (4, 4, 2)])
def test_every_weight_is_labelled_and_no_labels_collide(sizes, label):
    weights = [[[label] * (m + 1)] * n for m, n in pairwise(sizes)]
    figure = network([["*a*"] * size for size in sizes], weights, "")
    assert len(figure.labels) == sum(sizes) + sum((m + 1) * n for m, n in pairwise(sizes))
    assert figure.collisions() == []


def test_only_marked_edges_are_heavy():
    figure = network([["", ""], ["", ""]], None, "", marked=[(0, 1, 2)])
    assert figure.svg.count('stroke-width="2.8"') == 1


def test_a_unit_shows_its_bias_on_an_input_of_one():
    figure = unit(["*x*"], [-2.5, 3], "")
    assert {text.strip() for text, _ in figure.labels} == {"1", "*x*", "-2.5", "3", "*a*"}


def test_nodes_with_the_same_operands_keep_apart():
    nodes = [("p", "+", "xy"), ("q", "max", "xy"), ("r", "×", "pq"), ("f", "+", "rx")]
    assert computation_graph({"x": "1", "y": "2"}, nodes, "").collisions() == []
