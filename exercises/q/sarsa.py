from itertools import pairwise
from typing import Annotated

from grader import Draw, Exercise, Givens, Limits, Rate, Share, Work

from ..mdp.solver import best_actions
from ._tables import (
    Listed,
    Name,
    as_table,
    check_table,
    distinct,
    draw_actions,
    draw_gamma,
    draw_table,
)
from .solver import Table, blend, dot, epsilon_greedy, filled

Transition = tuple[Name, Name, float, Name, Name]


class Experience(Givens):
    """Rows are state, action, reward, next state, next action. `epsilon` adds expected SARSA."""

    experience: Annotated[list[Transition], Limits(min_length=1, max_length=100)]
    gamma: Share
    alpha: Rate
    table: Listed = {}
    epsilon: Share | None = None

    def __post_init__(self) -> None:
        check_table(*self.names())

    def rows(self) -> list[tuple[str, str, float, str, str]]:
        return [(str(s), str(a), r, str(t), str(b)) for s, a, r, t, b in self.experience]

    def names(self) -> tuple[list[str], list[str]]:
        table = as_table(self.table)
        visited = [state for row in self.experience for state in (row[0], row[3])]
        listed = [action for row in table.values() for action in row]
        taken = [action for row in self.experience for action in (row[1], row[4])]
        return distinct([*table, *visited]), distinct([*listed, *taken])

    def start(self) -> Table:
        return filled(as_table(self.table), *self.names())


def draw(rng: Draw) -> Experience:
    actions = draw_actions(rng, rng.by_difficulty(2, 4, 2))
    table = draw_table(rng, "AB", actions, rng.by_difficulty(1, -5, -5), 20)
    here, there = rng.shuffled("AB")
    exploring = rng.pick([a for a in actions if a not in best_actions(table[there])])
    visits = [(here, rng.pick(actions)), (there, exploring)]
    if rng.difficulty == "hard":
        visits.append(visits[0])
    experience: list[Transition] = [
        (s, a, rng.number(-5, 9, zero=False), t, b) for (s, a), (t, b) in pairwise(visits)
    ]
    epsilon = rng.by_difficulty(None, rng.pick([0.2, 0.4]), rng.pick([0.2, 0.4]))
    table = {} if "experience" in rng.pinned else table
    return Experience(experience, draw_gamma(rng), rng.pick([0.1, 0.2, 0.4, 0.5]), table, epsilon)


def solve(given: Experience, work: Work) -> None:
    gamma = 1.0 if work.slips("no-discount") else given.gamma
    alpha = 1.0 if work.slips("no-rate") else given.alpha
    alpha = 1 - alpha if work.slips("rate-swapped") else alpha
    experience, start, traces = given.rows(), given.start(), {}
    names = [f"({state}, {action})" for state, action, *_ in experience]
    if len(set(names)) < len(names):
        names = [f"step {number}" for number in range(1, len(names) + 1)]
    for method in ["q_learning", "sarsa"] + ["expected_sarsa"] * (given.epsilon is not None):
        table, entries, trace = {state: dict(row) for state, row in start.items()}, [], []
        for index, (state, action, reward, after, then) in enumerate(experience):
            old, row = table[state][action], dict(table[after])
            chances = _chances(method, row, then, given.epsilon or 0.0, work)
            future = work.rounded(dot(chances, row.values()))
            entries.append(blend(old, reward + gamma * future, alpha))
            table[state][action] = work.entry(method, index, entries[-1])
            trace.append((old, list(row.values()), chances, future, entries[-1]))
        traces[method] = trace
        if len(entries) > 1:
            work.step(method, entries, names=names)
        else:
            work.step(method, entries[0])
    work.show(traces=traces)


def _chances(
    method: str, row: dict[str, float], taken: str, epsilon: float, work: Work
) -> list[float]:
    """The weight of each next action in the method's target."""
    if method == "expected_sarsa":
        epsilon = 1.0 if work.slips("plain-average") else epsilon
        return list(epsilon_greedy(row, epsilon).values())
    greedy = work.slips("max-in-sarsa") if method == "sarsa" else not work.slips("taken-action")
    chosen = best_actions(row)[0] if greedy else taken
    return [float(action == chosen) for action in row]


exercise = Exercise(
    "SARSA beside Q-learning",
    draw,
    solve,
    mistakes={
        "max-in-sarsa": "You took the maximum. SARSA uses the action that is really taken next.",
        "taken-action": "You used the action taken next. Q-learning uses the best one.",
        "plain-average": "You weighted the actions equally. Use their ε-greedy probabilities.",
        "no-discount": "You left out γ. The next state's value is discounted before it is added.",
        "no-rate": "You replaced the entry with the target. Move only the share α of the way.",
        "rate-swapped": "You swapped the weights. α goes with the target, not the old entry.",
    },
)
