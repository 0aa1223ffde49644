from grader import Draw, Exercise, Givens, Work


class Step(Givens):
    weight: float
    slope: float
    decay: float
    rate: float


def draw(rng: Draw) -> Step:
    return Step(
        weight=rng.number(-4, 4, 0.5, zero=False),
        slope=rng.number(-3, 3, 0.1, zero=False),
        decay=rng.pick([0.1, 0.2, 0.3]),
        rate=rng.by_difficulty(0.5, 0.1, 0.05),
    )


def solve(given: Step, work: Work) -> None:
    factor = 1 if work.slips("factor-2") else 2
    gradient = work.step("gradient", given.slope + factor * given.decay * given.weight)
    work.require(abs(gradient) > 0.05, "the weight must move")
    sign = 1 if work.slips("ascent") else -1
    work.step("new", given.weight + sign * given.rate * gradient)


exercise = Exercise(
    "A step with weight decay",
    draw,
    solve,
    mistakes={
        "factor-2": "Differentiating a square brings down a factor 2.",
        "ascent": "You stepped uphill. Descent subtracts the gradient.",
    },
)
