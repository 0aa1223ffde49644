from typing import Annotated

import numpy as np

from grader import Count, Draw, Exercise, Givens, Limits, Mistake, Positive, Work

UNSQUARED = Mistake("unsquared", "You mixed up a variance and its square root.")
UNIFORM = Mistake("uniform-as-normal", "You took the uniform's limit for its standard deviation.")
HALF_RANGE = Mistake("half-range", "You used half the range. It runs from −a to a.")
FAN_OUT = Mistake("fan-out", "You counted the layer's own units. A unit sums over its inputs.")
NO_RELU = Mistake("relu-ignored", "You left out ReLU, which sets half of the values to 0.")
INPUT_HALVED = Mistake("input-halved", "You halved the first layer too. No ReLU comes before it.")


class Network(Givens):
    """`widths` start with the inputs. `scale` is the weights' deviation, or limit if uniform."""

    widths: Annotated[list[Count], Limits(min_length=3, max_length=12)]
    scale: Positive
    input_variance: Positive = 1
    relu: bool = True
    uniform: bool = False


def draw(rng: Draw) -> Network:
    widths, hard = (
        rng.sample(range(20, 210, 10), rng.by_difficulty(3, 3, 4)),
        rng.difficulty == "hard",
    )
    scale = rng.number(0.12, 0.39, 0.03) if hard else rng.number(0.06, 0.25, 0.01)
    return Network(widths, scale, rng.number(1.5, 6, 0.5), rng.difficulty != "easy", hard)


def solve(given: Network, work: Work) -> None:
    divisor = 1
    if given.uniform and not work.slips(UNIFORM):
        divisor = 12 if work.slips(HALF_RANGE) else 3
    power = 1 if work.slips(UNSQUARED) else 2
    weight_variance = work.step("weight_variance", given.scale**power / divisor)
    fans = given.widths[1:] if work.slips(FAN_OUT) else given.widths[:-1]
    passed = 0.5 if given.relu and not work.slips(NO_RELU) else 1
    square = given.input_variance * (passed if work.slips(INPUT_HALVED) else 1)
    for number, fan in enumerate(fans, 1):
        variance = work.step(f"variance{number}", fan * weight_variance * square)
        work.require(0.1 < variance < 100, "the variance must stay readable")
        square = passed * variance
    work.step("steady", np.power(divisor / (passed * fans[-1]), 1 / power))


exercise = Exercise("The variance of activations at initialisation", draw, solve)
