from grader import Draw, Exercise, Givens, Vector, Work

from .process import Gamma
from .solver import discounted_return


class Rewards(Givens):
    rewards: Vector
    gamma: Gamma
    # Follows `rewards`, and repeats for ever.
    cycle: list[float] = []

    def __post_init__(self) -> None:
        discounted_return([], self.gamma, self.cycle)


def draw(rng: Draw) -> Rewards:
    finite = "rewards" in rng.pinned or rng.pinned.get("gamma") == 1
    period = 0 if finite else rng.by_difficulty(0, 1, rng.integer(2, 3))
    cycle = rng.vector(period, -3, 9, zero=False)
    rng.require(len(set(cycle)) == period, "a cycle that is no shorter than it looks")
    rewards = rng.vector(rng.by_difficulty(4, 3, 2), -5, 10, zero=False)
    rng.require(rewards[-1:] != cycle[-1:], "a clear start of the cycle")
    return Rewards(rewards, rng.pick([0.4, 0.5, 0.6, 0.7, 0.8, 0.9]), cycle)


def solve(given: Rewards, work: Work) -> None:
    gamma, rewards = given.gamma, given.rewards
    if work.slips("reversed"):
        rewards = rewards if given.cycle else rewards[::-1]
    terms = work.rounded([reward * gamma**t for t, reward in enumerate(rewards)])
    head, lap, tail = sum(terms), discounted_return(given.cycle, gamma), 0.0
    if any(given.cycle):
        period = 1 if work.slips("wrong-ratio") else len(given.cycle)
        tail = work.rounded(lap if work.slips("tail-once") else lap / (1 - gamma**period))
        tail *= gamma if work.slips("extra-gamma-on-tail") else 1
    elif work.slips("no-discount"):
        head = sum(rewards)
    total = head + gamma ** len(rewards) * tail
    work.show(terms=terms, head=head, lap=lap, tail=tail)
    work.require(abs(total) > 1 and total not in rewards, "an answer that is no guess")
    work.step("return", total * gamma if work.slips("first-discounted") else total)


exercise = Exercise(
    "Discounted return",
    draw,
    solve,
    mistakes={
        "first-discounted": "You discounted the first reward too. It counts in full: γ⁰ = 1.",
        "extra-gamma-on-tail": (
            "The repeating part has one γ too many. Count the rewards that come before it."
        ),
        "tail-once": "You counted the repeating part once. Sum it as a geometric series.",
        "wrong-ratio": "You divided by 1 − γ. A cycle of n rewards shrinks by γⁿ each time round.",
        "no-discount": "You added the rewards as they are. The one at time t counts γᵗ times.",
        "reversed": "You discounted from the end. It is the later rewards that count for less.",
    },
    decimals=3,
)
