from grader.figures.states import state_diagram


def test_labels_and_text_equivalent_hold_every_transition():
    figure = state_diagram([("A", "go", "T", 0.8, 2), ("A", "go", "A", 0.2, -1)])
    assert {label for label, _ in figure.labels} == {"A", "T", "go (0.8): +2", "go (0.2): -1"}
    assert "From A, go leads to T with probability 0.8, reward 2." in figure.alt
    assert "T is terminal." in figure.alt


def test_a_large_process_is_not_drawn():
    assert state_diagram([(f"s{i}", "go", f"s{i + 1}", 1, 0) for i in range(25)]) is None
