from grader import Draw, Exercise, Givens, Share, Work

from ..mdp.solver import best_actions
from ._tables import Listed, as_table, check_table, distinct, draw_actions, draw_gamma, draw_table
from .solver import Table


class ActionValues(Givens):
    """`moves` gives the state that each action leads to. With `gamma` too, rewards are asked."""

    table: Listed
    moves: dict[str, dict[str, str]] = {}
    gamma: Share | None = None

    def __post_init__(self) -> None:
        q = self.q
        if not q or not all(q.values()):
            raise ValueError("The table needs a state, and each state needs an action.")
        check_table(list(q), self.actions)
        if self.gamma is not None and not self.moves:
            raise ValueError("gamma is used only together with moves.")
        if self.moves:
            if {s: set(r) for s, r in self.moves.items()} != {s: set(r) for s, r in q.items()}:
                raise ValueError("moves must list the same states and actions as the table.")
            if not all(after in q for row in self.moves.values() for after in row.values()):
                raise ValueError("Every move must lead to a state of the table.")

    @property
    def q(self) -> Table:
        return as_table(self.table)

    @property
    def actions(self) -> list[str]:
        return distinct(action for row in self.q.values() for action in row)


def draw(rng: Draw) -> ActionValues:
    states, count = rng.by_difficulty(("ABC", 3), ("ABCD", 3), ("ABCD", 4))
    actions = draw_actions(rng, count)
    table = draw_table(rng, states, actions, rng.by_difficulty(2, -20, -20), 30)
    rng.require(len({best_actions(row)[0] for row in table.values()}) > 1, "one action is best")
    if rng.difficulty == "easy":
        return ActionValues(table)
    moves = {state: dict(zip(actions, rng.sample(states, count), strict=True)) for state in states}
    return ActionValues(table, moves, rng.by_difficulty(None, None, draw_gamma(rng)))


def solve(given: ActionValues, work: Work) -> None:
    q = given.q
    ranked = q
    if work.slips("largest-magnitude"):
        ranked = {s: {a: abs(value) for a, value in row.items()} for s, row in q.items()}
    if work.slips("smallest"):
        ranked = {s: {a: -value for a, value in row.items()} for s, row in q.items()}
    best = {state: best_actions(row) for state, row in ranked.items()}
    numbers = [q[state][best[state][0]] for state in q]
    if work.slips("mean-for-max"):
        numbers = [sum(row.values()) / len(row) for row in q.values()]
    if work.slips("sum-for-max"):
        numbers = [sum(row.values()) for row in q.values()]
    values = dict(zip(q, work.table("values", numbers, list(q)), strict=True))

    if given.moves:
        nearby = {s: best_actions({a: values[given.moves[s][a]] for a in q[s]}) for s in q}
        work.require(nearby != best, "the best neighbour must mislead")
        best = nearby if work.slips("best-neighbour") else best
    work.policy("policy", best, given.actions, weight=0.75)

    if given.gamma is not None:
        state = next(iter(q))
        gamma = 1.0 if work.slips("no-discount") else given.gamma
        rewards = [q[state][a] - gamma * values[given.moves[state][a]] for a in q[state]]
        work.step("rewards", rewards, names=list(q[state]))


exercise = Exercise(
    "Values and policy from Q",
    draw,
    solve,
    mistakes={
        "best-neighbour": "You headed for the most valuable next state, which ignores the reward "
        "on the way. Q already counts both.",
        "mean-for-max": "You averaged each row. An optimal agent always takes its best action.",
        "sum-for-max": "You added up each row. The agent takes only one action, its best.",
        "largest-magnitude": "You chose the entry furthest from 0. The maximum respects signs.",
        "smallest": "You chose the smallest entry. Q measures reward, so more is better.",
        "no-discount": "You left out γ. Q holds the reward plus the discounted next value.",
    },
)
