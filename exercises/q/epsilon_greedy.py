from typing import Annotated

from grader import Draw, Exercise, Givens, Limits, Share, Work, check_names

from ..mdp.solver import best_actions
from ._tables import draw_actions, draw_table
from .solver import dot, epsilon_greedy


class Actions(Givens):
    """`values` holds each action's Q in one state. `steps` asks about that many choices."""

    values: Annotated[dict[str, float], Limits(min_length=2, max_length=50)]
    epsilon: Share
    steps: Annotated[int, Limits(ge=1, le=1000)] | None = None

    def __post_init__(self) -> None:
        check_names("an action", list(self.values))


def draw(rng: Draw) -> Actions:
    actions = draw_actions(rng, rng.by_difficulty(4, rng.pick([4, 5]), 5))
    values = draw_table(rng, "s", actions, rng.by_difficulty(1, -9, -9), 15)["s"]
    if rng.difficulty == "hard":
        values |= dict.fromkeys(rng.sample(actions, 1), max(values.values()))
        rng.require(len(best_actions(values)) == 2, "two actions must tie")
    steps = rng.by_difficulty(None, rng.integer(2, 4), rng.integer(3, 6))
    # These divide evenly among three, four or five actions.
    return Actions(values, rng.pick([0.06, 0.12, 0.15, 0.18, 0.24, 0.3, 0.36, 0.45, 0.6]), steps)


def solve(given: Actions, work: Work) -> None:
    values, epsilon = given.values, given.epsilon
    best, count = best_actions(values), len(values)
    chances = epsilon_greedy(values, 1 - epsilon if work.slips("epsilon-swapped") else epsilon)
    if len(best) < count and work.slips("best-never-explored"):
        others = epsilon / (count - len(best))
        chances = {a: (1 - epsilon) / len(best) if a in best else others for a in values}
    if work.slips("no-exploring-share"):
        chances |= dict.fromkeys(best, (1 - epsilon) / len(best))
    if len(best) > 1 and work.slips("tie-not-shared"):
        chances = dict.fromkeys(values, epsilon / count) | {best[0]: 1 - epsilon + epsilon / count}
    listed = work.step("probabilities", list(chances.values()), names=list(values))

    weights = [1 / count] * count if work.slips("plain-average") else listed
    work.step("expected", dot(weights, values.values()))

    if given.steps:
        greedy = sum(p for action, p in zip(values, listed, strict=True) if action in best)
        work.show(greedy=greedy)
        always = work.rounded(greedy**given.steps)
        work.step("strays", always if work.slips("no-complement") else 1 - always)
    work.show(best=best)


exercise = Exercise(
    "ε-greedy exploration",
    draw,
    solve,
    mistakes={
        "no-exploring-share": "Your probabilities do not sum to 1. Exploring can pick the best "
        "action too, on top of the times that it is chosen greedily.",
        "best-never-explored": "You spread ε over the other actions only. Here it covers them all.",
        "epsilon-swapped": "You exploited with probability ε. That is the chance of exploring.",
        "tie-not-shared": "You gave one of the tied actions the whole greedy share. They split it.",
        "plain-average": "You weighted the actions equally. Use their probabilities.",
        "no-complement": "That is the chance of a best action every time. You need the opposite.",
    },
)
