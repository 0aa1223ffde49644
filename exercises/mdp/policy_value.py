from grader import Draw, Exercise, Work

from . import solver
from .process import Controlled, draw_gamma, draw_policy, draw_transitions, pinned_or
from .steps import BACKUP_MISTAKES, as_understood, ask_values


def draw(rng: Draw) -> Controlled:
    hard = rng.difficulty == "hard"
    transitions = draw_transitions(rng, 3, chancy=rng.by_difficulty(0, 2, 1), returns=hard)
    model = pinned_or(rng, transitions)
    policy = draw_policy(rng, model)
    if "transitions" not in rng.pinned:
        if hard:
            state, chance = rng.pick(list(model)), rng.pick([0.2, 0.4, 0.5, 0.6, 0.8])
            policy[state] = dict(zip(model[state], (chance, round(1 - chance, 1)), strict=True))
        given = Controlled(transitions, draw_gamma(rng), policy)
        chain = solver.follow(model, given.plan)
        rng.require(sum(row[0][0] == "T" for row in chain.values()) < 2, "states that lead on")
        rng.require(rng.difficulty == "easy" or max(map(len, chain.values())) > 1, "some chance")
        return given
    return Controlled(rng.pinned["transitions"], draw_gamma(rng), policy)


def solve(given: Controlled, work: Work) -> None:
    model, gamma = as_understood(given.model, given.gamma, work)
    gamma = 0 if work.slips("one-step") else gamma
    policy = solver.optimal(model, gamma)[1] if work.slips("max-for-policy") else given.plan
    chain = solver.follow(model, policy)
    work.show(chain=chain)
    values = ask_values("values", solver.policy_values(model, policy, gamma), chain, gamma, work)
    work.show(values=values)


exercise = Exercise(
    "The value of a policy",
    draw,
    solve,
    mistakes={
        "max-for-policy": "You took the best action in each state. Take the one the policy takes.",
        "one-step": "You stopped at the first reward. Add γ times the value of the next state.",
        **BACKUP_MISTAKES,
    },
    decimals=3,
)
