from typing import Annotated

from grader import Draw, Exercise, Limits, Work

from . import solver
from .process import Controlled, draw_gamma, draw_policy, draw_transitions, pinned_or
from .steps import BACKUP_MISTAKES, as_understood, ask_values, require_clear_choices


class Improvement(Controlled):
    rounds: Annotated[int, Limits(ge=1, le=20)] = 1


def draw(rng: Draw) -> Improvement:
    size, chancy, rounds = rng.by_difficulty((2, 0, 1), (3, 2, 1), (2, 2, 2))
    transitions = draw_transitions(rng, size, chancy=chancy, returns=rng.difficulty == "hard")
    policy = draw_policy(rng, pinned_or(rng, transitions))
    return Improvement(rng.pinned.get("transitions", transitions), draw_gamma(rng), policy, rounds)


def solve(given: Improvement, work: Work) -> None:
    model, gamma = as_understood(given.model, given.gamma, work)
    policy, history = given.plan, []
    for k in range(1, given.rounds + 1):
        chain = solver.follow(model, policy)
        values = solver.policy_values(model, policy, 0 if work.slips("stopped-early") else gamma)
        values = ask_values(f"v{k}", values, chain, gamma, work)
        q = work.action_table(f"q{k}", solver.q_values(model, values, gamma), weight=2)
        hasty = work.slips("immediate-reward")
        best = solver.greedy(solver.q_values(model, {}, 0) if hasty else q)
        # Keeping the present action in a tie is what makes policy iteration stop.
        best = {s: sorted(tied, key=lambda a: a != policy[s]) for s, tied in best.items()}
        improved = work.policy(f"policy{k}", best, given.all_actions, weight=0.5)
        require_clear_choices(q, work)
        work.require(k > 1 or improved != policy, "a policy that can be improved")
        history.append((chain, values, q, best))
        policy = improved
    work.show(history=history)


exercise = Exercise(
    "Policy iteration",
    draw,
    solve,
    mistakes={
        "stopped-early": (
            "You stopped evaluating after one backup from zeros. Solve the equations exactly."
        ),
        "immediate-reward": "You improved on immediate reward. Compare whole Q-values instead.",
        **BACKUP_MISTAKES,
    },
    decimals=3,
)
