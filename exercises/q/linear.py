from typing import Annotated

from grader import Draw, Exercise, Givens, Limits, Rate, Share, Work, check_names

from ._tables import draw_actions, draw_gamma
from .solver import dot

Features = Annotated[list[float], Limits(min_length=1, max_length=50)]


class Linear(Givens):
    """`next_features` holds f(s', a') for each action; leave it out where the episode ends."""

    weights: Features
    features: Features
    reward: float
    gamma: Share
    alpha: Rate
    next_features: Annotated[dict[str, Features], Limits(max_length=50)] = {}

    def __post_init__(self) -> None:
        check_names("an action", list(self.next_features))
        if any(len(f) != len(self.weights) for f in (self.features, *self.next_features.values())):
            raise ValueError("Each list of features must be as long as the weights.")


def draw(rng: Draw) -> Linear:
    size = rng.by_difficulty(2, 2, 3)
    actions = [] if rng.difficulty == "easy" else draw_actions(rng, size)
    following = {action: rng.vector(size, -2, 4) for action in actions}
    weights, features = rng.vector(size, -5, 8, zero=False), rng.vector(size, -3, 4, zero=False)
    rng.require(len(set(features)) == size, "the features must differ")
    rng.require(len({dot(weights, f) for f in following.values()}) == len(actions), "a tie")
    reward, alpha = rng.number(-10, 20, zero=False), rng.pick([0.05, 0.1, 0.2])
    return Linear(weights, features, reward, draw_gamma(rng), alpha, following)


def solve(given: Linear, work: Work) -> None:
    weights, features = given.weights, given.features
    q = work.step("q", dot(weights, features), weight=0.5)
    options = [dot(weights, f) for f in given.next_features.values()]
    work.show(options=options)

    future = max(options, default=0.0)
    if options and work.slips("mean-for-max"):
        future = sum(options) / len(options)
    gamma = 1.0 if work.slips("no-discount") else given.gamma
    error = given.reward + gamma * future - (0.0 if work.slips("target-for-error") else q)
    error = work.step("error", -error if work.slips("error-reversed") else error)
    work.require(abs(q) > 1 and abs(error) > 1, "the update must show")

    change = error * (1.0 if work.slips("no-rate") else given.alpha)
    change = -change if work.slips("subtracted") else change
    factors = [1.0] * len(features) if work.slips("no-feature") else features
    work.step("new_weights", [w + change * f for w, f in zip(weights, factors, strict=True)])


exercise = Exercise(
    "Q-learning with linear features",
    draw,
    solve,
    mistakes={
        "no-feature": "You moved every weight alike. Each change is scaled by its own feature.",
        "subtracted": "You subtracted the change. A positive error must raise Q(s, a).",
        "no-rate": "You left out the learning rate α.",
        "error-reversed": "Your sign is reversed. The error is the target minus the estimate.",
        "target-for-error": "That is the target. Subtract the current estimate from it.",
        "no-discount": "You left out γ. The next state's value is discounted before it is added.",
        "mean-for-max": "You averaged over the next actions. Q-learning takes the best one.",
    },
)
