from grader import Draw, Exercise, Work

from . import solver
from .process import Process, draw_gamma, draw_transitions
from .steps import BACKUP_MISTAKES, as_understood, ask_values, require_clear_choices


def draw(rng: Draw) -> Process:
    chancy, returns, loops = rng.by_difficulty((0, False, False), (2, False, True), (1, True, True))
    transitions = draw_transitions(rng, 3, chancy=chancy, returns=returns, loops=loops)
    given = Process(transitions, draw_gamma(rng))
    if "transitions" not in rng.pinned:
        policy = solver.optimal(given.model, given.gamma)[1]
        rng.require(policy != solver.optimal(given.model, 0)[1], "looking ahead must matter")
        rng.require(len(set(policy.values())) > 1, "more than one action in the policy")
    return given


def solve(given: Process, work: Work) -> None:
    model, gamma = as_understood(given.model, given.gamma, work)
    hasty = solver.greedy(solver.q_values(model, {}, 0))
    values, policy = solver.optimal(model, gamma)
    if work.slips("immediate-reward"):
        policy = {state: actions[0] for state, actions in hasty.items()}
        values = solver.policy_values(model, policy, gamma)
    chain = solver.follow(model, policy)
    values = ask_values("values", values, chain, gamma, work)
    q = work.action_table("q", solver.q_values(model, values, gamma), weight=2)
    best = hasty if work.slips("immediate-reward") else solver.greedy(q)
    # With gamma = 1 a tied action may put off the reward for ever, so the key shows one that won't.
    best = {s: sorted(actions, key=policy[s].__ne__) for s, actions in best.items()}
    require_clear_choices(q, work)
    work.show(chain=chain, values=values, policy=policy, best=best)
    work.policy("policy", best, given.all_actions, weight=0.5)


exercise = Exercise(
    "Optimal values and policy",
    draw,
    solve,
    mistakes={
        "immediate-reward": (
            "You chose the action with the largest immediate reward. Count what follows it too."
        ),
        **BACKUP_MISTAKES,
    },
    decimals=3,
)
