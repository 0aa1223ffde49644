from grader.figures.gridworld import gridworld


def test_the_text_equivalent_tells_all_that_is_drawn():
    figure = gridworld(
        2,
        2,
        names={(1, 0): "A"},
        walls=[(0, 0)],
        exits=[(0, 1)],
        rewards={(0, 1): 10, (1, 0): -1},
        values={(1, 0): 8.1},
        policy={(1, 0): "right"},
        path=[(1, 0), (1, 1)],
    )
    assert "Row 1, column 1: a wall. Row 1, column 2: an exit, reward +10." in figure.alt
    assert "A, reward -1, value 8.1, arrow right." in figure.alt
    assert figure.alt.endswith("The path visits A; row 2, column 2.")
    assert not figure.collisions()
