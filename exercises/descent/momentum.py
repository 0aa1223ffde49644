from typing import Annotated, Literal

from grader import Draw, Exercise, Givens, Limits, Matrix, Vector, Work

from .quadratics import VARIABLES, check_quadratic
from .quadratics import arguments as arguments
from .quadratics import partials as partials
from .quadratics import quadratic as quadratic
from .solver import adam_direction, blend, descend, gradient

Decay = Annotated[float, Limits(ge=0, lt=1)]
# In a longer run, these first steps are asked for, and the last point.
_FIRST_ASKED = 3


class Run(Givens):
    """f(x) = ½ xᵀHx + bᵀx, where H is `hessian` and b is `linear`."""

    hessian: Matrix
    start: Vector
    rate: Annotated[float, Limits(gt=0)]
    linear: list[float] = []
    method: Literal["momentum", "adam"] = "momentum"
    steps: Annotated[int, Limits(ge=1, le=1000)] = 2
    beta: Decay = 0.9
    beta2: Decay = 0.999
    epsilon: Annotated[float, Limits(ge=0)] = 0

    def __post_init__(self) -> None:
        check_quadratic(self.hessian, self.linear)
        if len(self.start) != len(self.hessian):
            raise ValueError("start must have one number for each row of hessian.")


def draw(rng: Draw) -> Run:
    pinned = rng.pinned.get("hessian") or rng.pinned.get("start") or rng.pinned.get("linear")
    size = len(pinned[:4]) if isinstance(pinned, list) else rng.by_difficulty(1, 2, 1)
    hessian: Matrix = [[2 * rng.integer(1, 3) * (i == j) for j in range(size)] for i in range(size)]
    start, linear = rng.vector(size, -4, 4, zero=False), rng.vector(size, -6, 6)
    rng.require(min(map(abs, gradient(hessian, linear, start))) > 1, "a slope at the start")
    beta = rng.pick((0.5, 0.6, 0.8, 0.9))
    if rng.pinned.get("method", rng.by_difficulty("", "", "adam")) == "adam":
        return Run(
            hessian, start, rng.pick((0.2, 0.5, 1)), linear, "adam", 2, beta, rng.pick((0.8, 0.9))
        )
    return Run(hessian, start, rng.pick((0.05, 0.1, 0.2, 0.3)), linear, beta=beta)


def solve(given: Run, work: Work) -> None:
    size, adam = len(given.start), given.method == "adam"

    def ask(name: str, values: list[float], time: int) -> list[float]:
        if time > _FIRST_ASKED and (name, time) != ("point", given.steps):
            return values
        if size == 1:
            return [work.step(f"{name}{time}", values[0])]
        return work.step(f"{name}{time}", values, names=list(VARIABLES[:size]))

    rate = -given.rate if work.slips("ascent") else given.rate
    reset, stale = work.slips("velocity-reset"), work.slips("stale-gradient")
    beta, beta2 = given.beta, given.beta2
    point, mean, square = given.start, [0.0] * size, [0.0] * size
    states = [{"point": point, "mean": mean, "square": square}]
    for time in range(1, given.steps + 1):
        slope = gradient(given.hessian, given.linear or [0] * size, given.start if stale else point)
        slope = work.rounded(slope)
        work.require(all(slope), "a slope at every step")
        state = {"slope": slope}
        if adam:
            mean = ask("mean", blend(mean, slope, 0 if reset else beta, 1 - beta), time)
            squared = [g * g for g in slope]
            square = ask("square", blend(square, squared, 0 if reset else beta2, 1 - beta2), time)
            power = 1 if work.slips("first-correction-reused") else time
            dropped = work.slips("no-bias-correction")
            for name, values, decay in (("m_hat", mean, beta), ("s_hat", square, beta2)):
                share = 1 if dropped else 1 - decay**power
                state[name] = [value / share for value in values]
            direction = adam_direction(state["m_hat"], state["s_hat"], given.epsilon)
            direction = work.rounded(direction)
        else:
            added = 1 - beta if work.slips("averaged") else 1
            direction = mean = ask(
                "velocity", blend(mean, slope, 0 if reset else beta, added), time
            )
            direction = slope if work.slips("plain-step") else direction
        point = ask("point", descend(point, direction, rate), time)
        states.append(state | {"point": point, "mean": mean, "square": square})
    work.show(states=states)


exercise = Exercise(
    "Momentum and Adam",
    draw,
    solve,
    mistakes={
        "velocity-reset": "You started again from 0. What was built up in the last step carries "
        "over, scaled by β.",
        "stale-gradient": "You used the first gradient again. Work it out afresh at each point.",
        "averaged": "You scaled the gradient by 1 − β. This rule adds the whole gradient.",
        "plain-step": "You stepped along the gradient. With momentum, step along the velocity.",
        "no-bias-correction": "You left out the bias correction. Both averages start at 0, so "
        "they are too small at first.",
        "first-correction-reused": "The bias correction changes with each step: β is raised to "
        "the power t.",
        "ascent": "You added the step, which climbs. Descent subtracts it.",
    },
)
