from itertools import pairwise
from typing import Annotated

from grader import Draw, Exercise, Givens, Limits, Rate, Share, Work

from ._tables import (
    MAX_UPDATES,
    Listed,
    Name,
    as_table,
    check_table,
    distinct,
    draw_actions,
    draw_gamma,
    draw_table,
)
from .solver import Table, blend, filled

Transition = tuple[Name, Name, float, Name]


class Experience(Givens):
    """Every state has every action that is named anywhere. `actions` names any others."""

    experience: Annotated[list[Transition], Limits(min_length=1, max_length=MAX_UPDATES)]
    gamma: Share
    alpha: Rate = 1.0
    table: Listed = {}
    actions: list[Name] = []

    def __post_init__(self) -> None:
        check_table(*self.names())

    def rows(self) -> list[tuple[str, str, float, str]]:
        return [(str(s), str(a), reward, str(after)) for s, a, reward, after in self.experience]

    def names(self) -> tuple[list[str], list[str]]:
        table = as_table(self.table)
        visited = [state for row in self.experience for state in (row[0], row[3])]
        listed = [action for row in table.values() for action in row]
        taken = [row[1] for row in self.experience]
        return distinct([*table, *visited]), distinct([*self.actions, *listed, *taken])

    def start(self) -> Table:
        return filled(as_table(self.table), *self.names())


def draw(rng: Draw) -> Experience:
    states, actions = rng.shuffled("ABC"), draw_actions(rng, rng.by_difficulty(2, 2, 3))
    # Each walk comes back to a state that it has updated; the longer ones repeat a transition.
    walk = rng.by_difficulty((0, 1, 2, 0), (0, 1, 2, 0, 1), (0, 1, 1, 2, 0, 1))
    world: dict[tuple[int, int], Transition] = {}
    unused = [rng.shuffled(actions) for _ in states]
    experience = []
    for here, there in pairwise(walk):
        if (here, there) not in world:
            reward = rng.number(rng.by_difficulty(1, -4, -6), 12, zero=False)
            world[here, there] = (states[here], unused[here].pop(), reward, states[there])
        experience.append(world[here, there])
    alpha = rng.by_difficulty(1.0, 1.0, rng.pick([0.2, 0.4, 0.5]))
    table = draw_table(rng, "ABC", actions, rng.by_difficulty(1, -3, -5), 12)
    if "experience" in rng.pinned:
        table = {}
    return Experience(experience, draw_gamma(rng), alpha, table)


def solve(given: Experience, work: Work) -> None:
    table, alpha = given.start(), given.alpha
    read = given.start() if work.slips("stale-table") else table
    gamma = 1.0 if work.slips("no-discount") else given.gamma
    if alpha < 1 and work.slips("no-rate"):
        alpha = 1.0
    if alpha < 1 and work.slips("rate-swapped"):
        alpha = 1 - alpha
    at_s, same_action = work.slips("max-at-s"), work.slips("same-action")
    adds, discounts_reward = work.slips("added-to-old"), work.slips("reward-discounted")
    trace, results = [], set()
    for number, (state, action, reward, after) in enumerate(given.rows(), 1):
        old, options = read[state][action], list(read[state if at_s else after].values())
        future = read[after][action] if same_action else max(options)
        target = (gamma * reward if discounts_reward else reward) + gamma * future
        new = old + alpha * target if adds else blend(old, target, alpha)
        work.require(abs(new) > 1 and abs(new - old) > 1e-9, "every update must show")
        trace.append((old, options))
        results.add(new)
        table[state][action] = work.step(f"q{number}", new)
    work.require(len(results) == len(trace), "the updates must differ")
    work.show(trace=trace)


exercise = Exercise(
    "Q-learning updates",
    draw,
    solve,
    mistakes={
        "no-discount": "You left out γ. The next state's value is discounted before it is added.",
        "max-at-s": "You took the maximum in the state that was left. Take it in the next state.",
        "stale-table": "You read the starting table. Each update sees the updates before it.",
        "added-to-old": "You added to the whole old entry. Check how much of it the rule keeps.",
        "same-action": "You used the same action in the next state. Use the best one there.",
        "reward-discounted": "You discounted the reward too. γ multiplies only the next value.",
        "no-rate": "You replaced the entry with the target. Move only the share α of the way.",
        "rate-swapped": "You swapped the weights. α goes with the target, not the old entry.",
    },
)
