"""The MDP solver against linear programming, brute force and long sums."""

import itertools
import random

import numpy as np
import pytest
from grader.exercises.mdp import solver
from scipy.optimize import linprog


def random_model(seed, size, costs_only=False):
    rng = random.Random(seed)
    states = [f"s{i}" for i in range(size)]
    rows = []
    for i, state in enumerate(states):
        for action in "abc":
            chance = rng.choice([0.1, 0.5, 0.7, 1])
            # Action c always has a way toward the end; the others may loop for ever.
            first = [*states, "end"][i + 1] if action == "c" else rng.choice(states)
            for after, p in ((first, chance), (rng.choice(states), 1 - chance)):
                rows.append((state, action, after, p, rng.randint(-9, -1 if costs_only else 9)))
    return solver.build_model(rows)


def by_linear_programme(model, gamma):
    states = list(model)
    rows, bounds = [], []
    for state in states:
        for outcomes in model[state].values():
            rows.append(
                [gamma * sum(p for t, p, _ in outcomes if t == s) - (s == state) for s in states]
            )
            bounds.append(-sum(p * r for _, p, r in outcomes))
    return linprog(np.ones(len(states)), rows, bounds, bounds=(None, None)).x


@pytest.mark.parametrize("gamma", [0, 0.5, 0.99, 1])
@pytest.mark.parametrize("seed", range(8))
def test_optimal_values_agree_with_linear_programming(seed, gamma):
    model = random_model(seed, 25, costs_only=gamma == 1)
    values, policy = solver.optimal(model, gamma)
    assert list(values.values()) == pytest.approx(by_linear_programme(model, gamma), abs=1e-5)
    assert solver.policy_values(model, policy, gamma) == pytest.approx(values)


@pytest.mark.parametrize("seed", range(5))
def test_no_policy_beats_the_optimal_one(seed):
    model = random_model(seed, 3)
    policies = [dict(zip(model, p, strict=True)) for p in itertools.product("abc", repeat=3)]
    values = [list(solver.policy_values(model, policy, 0.9).values()) for policy in policies]
    assert np.max(values, axis=0) == pytest.approx(list(solver.optimal_values(model, 0.9).values()))


@pytest.mark.parametrize("in_place", [True, False])
def test_sweeps_converge_to_the_optimal_values(in_place):
    model = random_model(1, 6)
    values = dict.fromkeys(model, 0.0)
    for _ in range(120):
        values = solver.sweep(model, values, 0.8, in_place)
    assert values == pytest.approx(solver.optimal_values(model, 0.8))


@pytest.mark.parametrize("seed", range(20))
def test_undiscounted_values_with_free_loops_are_the_limit_of_discounted_ones(seed):
    rng = random.Random(seed)
    rows = []
    for state, action in itertools.product("ABCD", "xy"):
        for after in rng.sample("ABCDT", 2):
            reward = rng.randint(-5, 9) if after == "T" else rng.choice([0, 0, 0, -1])
            rows.append((state, action, after, 0.5, reward))
        rows += [(state, "quit", "T", 0.5, -6)]
    model = solver.build_model([*rows, ("A", "wait", "A", 1, 0)])
    limit = solver.optimal_values(model, 1 - 1e-7)
    assert solver.optimal_values(model, 1) == pytest.approx(limit, abs=1e-3)


def test_rounded_thirds_do_not_look_like_endless_reward():
    rows = [("A", "go", "T", 1, 5), *[("A", "wait", "A", 0.3333334, 0)] * 3]
    assert solver.optimal(solver.build_model(rows), 1) == ({"A": 5}, {"A": "go"})


def test_a_repeating_return_is_the_long_sum():
    rewards = [3, -1, *[2, 0, 5] * 200]
    expected = sum(reward * 0.9**t for t, reward in enumerate(rewards))
    assert solver.discounted_return([3, -1], 0.9, [2, 0, 5]) == pytest.approx(expected)
