from collections.abc import Callable

from grader import Draw, Exercise, Work

from . import solver
from .process import Process, draw_gamma, draw_transitions, pinned_or
from .steps import require_clear_choices


class Shaping(Process):
    shift: float
    scale: float = 2
    # States that are left out have potential 0, as terminal ones must.
    potential: dict[str, float] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scale <= 0:
            raise ValueError("scale must be above 0.")
        if unknown := [state for state in self.potential if state not in self.model]:
            raise ValueError(f"Only non-terminal states have a potential, not {unknown[0]}.")


def draw(rng: Draw) -> Shaping:
    size, chancy = rng.by_difficulty((2, 0), (3, 0), (3, 2))
    rows = draw_transitions(rng, size, chancy=chancy, returns=False, loops=False)
    states = [] if rng.difficulty == "easy" else list(pinned_or(rng, rows))
    potential = {state: rng.number(-8, 8, zero=False) for state in states}
    shift, scale = rng.number(-8, 8, zero=False), rng.pick([0.5, 2, 3, 5, 10])
    return Shaping(rng.pinned.get("transitions", rows), draw_gamma(rng), shift, scale, potential)


def _changed(model: solver.Model, extra: Callable[[str, str], float]) -> solver.Model:
    return {
        state: {a: [(s, p, r + extra(state, s)) for s, p, r in outs] for a, outs in row.items()}
        for state, row in model.items()
    }


def solve(given: Shaping, work: Work) -> None:
    gamma, start, phi = given.gamma, given.states[0], given.potential
    actions = list(given.model[start])
    working = {}

    def first_q(name: str, model: solver.Model) -> list[float]:
        values = solver.optimal_values(model, gamma)
        values = dict(zip(values, work.rounded(list(values.values())), strict=True))
        q = solver.q_values(model, values, gamma)
        working[name] = model, values, q
        return list(q[start].values())

    def ask(name: str, q: list[float]) -> list[float]:
        return work.table(name, q, actions)

    def best(q: list[float]) -> list[str]:
        row = dict(zip(actions, q, strict=True))
        require_clear_choices({start: row}, work)
        return solver.best_actions(row)

    plain = ask("q", first_q("q", given.model))
    shifted = first_q("shift", _changed(given.model, lambda state, after: given.shift))
    if work.slips("constant-harmless"):
        shifted = [value + given.shift / (1 - gamma) for value in plain]
    if work.slips("shift-once"):
        shifted = [value + given.shift for value in plain]
    changed = {"scale": plain, "shift": ask("shift", shifted)}
    if phi:
        bonus = first_q("bonus", _changed(given.model, lambda state, after: phi.get(after, 0)))
        changed["bonus"] = ask("bonus", bonus)
        sign = -1 if work.slips("potential-sign") else 1
        changed["potential"] = ask("potential", [v - sign * phi.get(start, 0) for v in plain])
    before = best(plain)
    kept = {name for name, q in changed.items() if best(q) == before}
    work.require(len(kept) < len(changed) or not phi, "a change that matters")
    if work.slips("constant-harmless"):
        kept.add("shift")
    if work.slips("scale-harmful"):
        kept.discard("scale")
    work.show(working=working, bests={name: best(q) for name, q in changed.items()}, start=start)
    work.choices("kept", kept, list(changed), weight=0.3)


exercise = Exercise(
    "Changing the rewards",
    draw,
    solve,
    mistakes={
        "constant-harmless": (
            "You treated a constant as adding the same to every policy. That holds only if "
            "episodes never end: here a longer episode collects it more often."
        ),
        "shift-once": "You added the constant once. Every step of the episode pays it.",
        "potential-sign": "Check the sign of the one potential that is left when the rest cancel.",
        "scale-harmful": "A positive factor multiplies every return alike, and keeps their order.",
    },
    decimals=3,
)
