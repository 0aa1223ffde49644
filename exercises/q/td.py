from itertools import pairwise
from typing import Annotated

from grader import Draw, Exercise, Givens, Limits, Rate, Share, Work

from ._tables import MAX_UPDATES, Name, check_table, distinct, draw_gamma
from .solver import blend

Transition = tuple[Name, float, Name]


class Experience(Givens):
    """Rows are state, reward, next state. A state that `values` does not list starts at 0."""

    experience: Annotated[list[Transition], Limits(min_length=1, max_length=MAX_UPDATES)]
    gamma: Share
    alpha: Rate
    values: dict[str, float] = {}

    def __post_init__(self) -> None:
        check_table(list(self.start()), ["any"])

    def rows(self) -> list[tuple[str, float, str]]:
        return [(str(state), reward, str(after)) for state, reward, after in self.experience]

    def start(self) -> dict[str, float]:
        visited = [state for row in self.experience for state in (row[0], row[2])]
        return {state: self.values.get(state, 0.0) for state in distinct([*self.values, *visited])}


def draw(rng: Draw) -> Experience:
    a, b, c = rng.shuffled("ABC")
    # A cycle; a state updated twice; two episodes, one with a loop.
    walks = rng.by_difficulty([[a, b, c, a]], [[a, b, a, c, b]], [[a, b, b, "End"], [c, a, b]])
    experience: list[Transition] = [
        (state, rng.number(rng.by_difficulty(1, -6, -6), 12, zero=False), after)
        for walk in walks
        for state, after in pairwise(walk)
    ]
    values = dict(zip("ABC", map(float, rng.sample(range(2, 21), 3)), strict=True))
    gamma, alpha = rng.by_difficulty(1.0, draw_gamma(rng), 0.5), rng.pick([0.2, 0.4, 0.5])
    return Experience(experience, gamma, alpha, {} if "experience" in rng.pinned else values)


def solve(given: Experience, work: Work) -> None:
    values = given.start()
    read = given.start() if work.slips("stale-values") else values
    gamma = 1.0 if work.slips("no-discount") else given.gamma
    alpha = 1.0 if work.slips("no-rate") else given.alpha
    alpha = 1 - alpha if work.slips("rate-swapped") else alpha
    adds, trace = work.slips("old-not-subtracted"), []
    for number, (state, reward, after) in enumerate(given.rows(), 1):
        old, future = read[state], read[after]
        target = reward + gamma * future
        new = old + alpha * target if adds else blend(old, target, alpha)
        work.require(abs(new) > 1 and abs(new - old) > 1e-9, "every update must show")
        trace.append((old, future))
        values[state] = work.step(f"v{number}", new)
    work.show(trace=trace)


exercise = Exercise(
    "Temporal-difference learning",
    draw,
    solve,
    mistakes={
        "stale-values": "You read the starting values. Each update sees the updates before it.",
        "no-discount": "You left out γ. The next state's value is discounted before it is added.",
        "no-rate": "You replaced the value with the target. Move only the share α of the way.",
        "old-not-subtracted": "You added α times the target. Add α times the target minus V(s).",
        "rate-swapped": "You swapped the weights. α goes with the target, not the old value.",
    },
)
