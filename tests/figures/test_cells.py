from xml.etree import ElementTree

from grader.figures.cells import Panel, grids, strip


def test_strip_shows_its_padding_and_leaves_outputs_empty():
    figure = strip([4.0, -12.5, "a_1"], 3, 2, ["", ""], zeros=(1, 1))
    texts = ["".join(node.itertext()) for node in ElementTree.fromstring(figure.svg) if node.text]
    assert texts == ["0", "4", "−12.5", "a_1", "0", "input", "output"]
    assert "0, 4, -12.5, a_1, 0" in figure.alt
    assert not figure.collisions()


def test_grids_are_described_row_by_row():
    image = Panel("Image", [[1, 2], [3, 4]], (2, 2), ((1, 0), (0, 1)))
    figure = grids([image, Panel("A long caption", [[5]])])
    assert "Image, row by row: 0, 0, 0; 1, 2, 0; 3, 4, 0." in figure.alt
    assert not figure.collisions()


def test_what_would_not_fit_a_page_is_not_drawn():
    assert strip([1] * 40, 3, 1, [""] * 38) is None
    assert grids([Panel("Image", [[1] * 28] * 28)]) is None
