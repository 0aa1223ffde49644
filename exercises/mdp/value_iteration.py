from typing import Annotated

from grader import Draw, Exercise, Limits, Work

from .process import Process, draw_gamma, draw_transitions
from .steps import BACKUP_MISTAKES, as_understood, ask_sweep
from .steps import sweep_working as sweep_working

_MAX_BACKUPS = 1_000_000


class Iteration(Process):
    sweeps: Annotated[int, Limits(ge=1, le=1000)]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sweeps * len(self.transitions) > _MAX_BACKUPS:
            raise ValueError(f"Sweeps times transitions may be at most {_MAX_BACKUPS:,}.")


def draw(rng: Draw) -> Iteration:
    size, chancy, sweeps = rng.by_difficulty((2, 0, 2), (3, 1, 2), (3, 3, 3))
    transitions = draw_transitions(rng, size, chancy=chancy, returns=True)
    return Iteration(transitions, draw_gamma(rng), sweeps)


def solve(given: Iteration, work: Work) -> None:
    model, gamma = as_understood(given.model, given.gamma, work)
    history = [dict.fromkeys(model, 0.0)]
    for k in range(1, given.sweeps + 1):
        values = history[-1]
        history.append(ask_sweep(f"v{k}", model, values, gamma, given.states, work, min(k, 2)))
    work.require(history[-1] != history[-2], "values that still change")
    work.show(history=history)


exercise = Exercise(
    "Value iteration", draw, solve, mistakes=BACKUP_MISTAKES, conventions=["sweep"], decimals=3
)
