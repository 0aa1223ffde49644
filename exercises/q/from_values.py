from typing import Annotated

from grader import Draw, Exercise, Figure, Givens, Limits, Share, Work
from grader.figures.states import state_diagram

from ..mdp.solver import (
    Model,
    Outcome,
    Transition,
    actions_of,
    backup,
    build_model,
    check_model,
    greedy,
    optimal_values,
    terminals_of,
)
from ._tables import check_table, draw_actions, draw_gamma


class Valued(Givens):
    """`values` is V* by state, or a list in the states' order. It is worked out if left out."""

    transitions: Annotated[list[Transition], Limits(min_length=1, max_length=2000)]
    gamma: Share
    values: dict[str, float] | list[float] | None = None

    def __post_init__(self) -> None:
        model = self.model
        terminals = terminals_of(model)
        check_table([*model, *terminals], actions_of(model))
        check_model(model)
        if self.values is None:
            self.values = {s: round(v, 4) for s, v in optimal_values(model, self.gamma).items()}
        listed = self.values
        if isinstance(listed, dict):
            fits = {s for s, value in listed.items() if value or s not in terminals} == set(model)
        else:
            fits = len(listed) == len(model)
        if not fits:
            raise ValueError(f"values needs a number for each of {', '.join(model)}, and no other.")

    @property
    def model(self) -> Model:
        return build_model(self.transitions)

    @property
    def known(self) -> dict[str, float]:
        if isinstance(self.values, dict):
            return self.values
        return dict(zip(self.model, self.values or (), strict=True))


def draw(rng: Draw) -> Valued:
    """Draws V* first, then rewards that make it the true optimum."""
    gamma, chance = rng.pick([(0.8, 0.5), (0.6, 0.5), (0.5, 0.8), (0.5, 0.6)])
    gamma = rng.pinned.get("gamma", rng.by_difficulty(draw_gamma(rng), gamma, gamma))
    rng.require(isinstance(gamma, int | float) and gamma < 1, "gamma must be a number below 1")
    states, actions = ["A", "B", "C"], draw_actions(rng, 2)
    values = dict(zip(states, map(float, rng.sample(range(10, 80, 10), 3)), strict=True))
    risky = rng.sample(states, rng.by_difficulty(0, 2, 2))
    transitions: list[Transition] = []
    for index, state in enumerate(states):
        near, far = states[index - 2], states[index - 1]
        far = "End" if rng.difficulty == "hard" and index == 2 else far
        gaps = rng.shuffled([0, rng.integer(2, 15)])
        for action, after, gap in zip(actions, (near, far), gaps, strict=True):
            outcomes: list[Outcome] = [(after, 1.0, 0.0)]
            if state in risky and after == near:
                # These extras average 0, and make the reward depend on the outcome.
                extra, rest = rng.by_difficulty(0, 0, 10), round(1 - chance, 9)
                outcomes = [(after, chance, extra * rest), (state, rest, -extra * chance)]
            reward = values[state] - gap - backup(outcomes, values, gamma)
            rng.require(0.5 < abs(reward) < 40, "rewards must be moderate")
            transitions += [(state, action, s, p, round(reward + r, 9)) for s, p, r in outcomes]
    return Valued(transitions, gamma, None if "transitions" in rng.pinned else values)


def solve(given: Valued, work: Work) -> None:
    model, values = given.model, given.known
    gamma = 1.0 if work.slips("no-discount") else given.gamma
    paid = 0.0 if work.slips("no-reward") else gamma if work.slips("reward-discounted") else 1.0
    own_value, likeliest = work.slips("own-value"), work.slips("no-expectation")

    def value(state: str, outcomes: list[Outcome]) -> float:
        if likeliest:
            after, _, reward = max(outcomes, key=lambda outcome: outcome[1])
            outcomes = [(after, 1.0, reward)]
        seen = [(state if own_value else s, p, paid * r) for s, p, r in outcomes]
        return backup(seen, values, gamma)

    q = {s: {a: value(s, outcomes) for a, outcomes in row.items()} for s, row in model.items()}
    best = greedy(work.action_table("q", q))
    if work.slips("immediate-reward"):
        best = greedy({s: {a: backup(o, {}, 0) for a, o in model[s].items()} for s in model})
    work.require(len({actions[0] for actions in best.values()}) > 1, "one action is always best")
    work.policy("policy", best, actions_of(model), weight=0.25)


def picture(given: Valued) -> Figure | None:
    return state_diagram(given.transitions)


exercise = Exercise(
    "Action values from state values",
    draw,
    solve,
    mistakes={
        "no-discount": "You left out γ. The next state's value is discounted before it is added.",
        "no-reward": "You left out the reward. Q counts the action's own reward as well.",
        "reward-discounted": "You discounted the reward too. γ multiplies only the next value.",
        "own-value": "You used the value of the state that is left. Use that of the next state.",
        "no-expectation": "You followed one outcome only. Weight every outcome by its probability.",
        "immediate-reward": "You chose by reward alone. Choose by Q, which counts what follows.",
    },
)
