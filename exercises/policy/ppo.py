import numpy as np

from grader import Draw, Exercise, Givens, Mistake, Rate, Vector, Work

INVERTED = Mistake(
    "ratio-inverted", "You divided the old probability by the new. It is new over old."
)
CLIP_ONLY = Mistake("no-minimum", "You always clipped. Take the smaller of the two products.")
NO_CLIP = Mistake("no-clip", "You never clipped the ratio.")
MAXIMUM = Mistake("maximum", "You took the larger of the two products. PPO takes the smaller.")
ALL_OUTSIDE = Mistake(
    "all-outside", "Outside the range, a move the wrong way still has a gradient."
)
NAMES = "ABCDEFGH"


class Samples(Givens):
    old: list[Rate]
    new: list[Rate]
    advantages: Vector
    epsilon: Rate

    def __post_init__(self) -> None:
        if not 2 <= len(self.old) == len(self.new) == len(self.advantages) <= len(NAMES):
            raise ValueError(f"Give 2 to {len(NAMES)} samples, each with old, new and advantage.")


def draw(rng: Draw) -> Samples:
    size = rng.by_difficulty(3, 4, 5)
    old = [rng.pick([0.2, 0.25, 0.4, 0.5]) for _ in range(size)]
    new = [round(p * rng.pick([0.4, 0.6, 0.72, 0.88, 1.12, 1.4, 1.6, 1.8]), 3) for p in old]
    return Samples(
        old, new, [rng.pick([-1, 1]) * rng.number(2, 9) for _ in old], rng.pick([0.2, 0.25])
    )


def solve(given: Samples, work: Work) -> None:
    names, ratios = list(NAMES[: len(given.old)]), np.array(given.new) / given.old
    ratios = work.step("ratios", 1 / ratios if work.slips(INVERTED) else ratios, names=names)
    plain = ratios * given.advantages
    clipped = np.clip(ratios, 1 - given.epsilon, 1 + given.epsilon) * given.advantages
    terms = (np.maximum if work.slips(MAXIMUM) else np.minimum)(plain, clipped)
    terms = clipped if work.slips(CLIP_ONLY) else plain if work.slips(NO_CLIP) else terms
    work.step("terms", terms, names=names, weight=2)
    is_flat = abs(plain - clipped) > 1e-9 if work.slips(ALL_OUTSIDE) else clipped < plain - 1e-9
    work.require(is_flat.any() and (plain < clipped - 1e-9).any(), "both sides of the minimum")
    work.choices("flat", [name for name, flat in zip(names, is_flat, strict=True) if flat], names)
    work.show(names=names, plain=plain, clipped=clipped)


exercise = Exercise("PPO's clipped objective", draw, solve, decimals=3)
