"""Seeded pairs of formulas that are hard to tell equal or apart.

Run as `python tests/answers/formula_pairs.py COUNT [SEED]`, it counts the wrong verdicts.

A right answer is the key with identities applied. A wrong one has a fault as well, and is kept only
if plain mpmath, at 1,500 digits, finds a difference at some point.
"""

import random
import sys
from collections import Counter

import mpmath

from grader import Formula

VARIABLES = {"x": "real", "y": "real", "a": "unit", "p": "positive"}
DIGITS = 1500
SMALL = ["2", "3", "0.5", "1"]
# Each holds for every real u and v.
IDENTITIES = {
    "sigmoid": ["1/(1+exp(-{u}))", "exp({u})/(1+exp({u}))", "1-sigmoid(-{u})", "(1+tanh({u}/2))/2"],
    "tanh": ["2*sigmoid(2*{u})-1", "sinh({u})/cosh({u})", "1-2/(exp(2*{u})+1)"],
    "softplus": ["ln(1+exp({u}))", "-ln(sigmoid(-{u}))", "relu({u})+ln(1+exp(-abs({u})))"],
    "relu": ["max(0,{u})", "({u}+abs({u}))/2", "{u}*step({u})", "{u}+relu(-{u})"],
    "abs": ["max({u},-{u})", "relu({u})+relu(-{u})", "sqrt({u}^2)"],
    "exp": ["1/exp(-{u})", "exp({u}/2)^2", "cosh({u})+sinh({u})"],
    "square": ["{u}*{u}", "({u}+1)*({u}-1)+1"],
    "+": ["{v}+{u}", "{u}-(-{v})"],
    "-": ["-({v}-{u})"],
    "*": ["{v}*{u}", "{u}*({v}+1)-{u}"],
    "max": ["{u}+relu({v}-{u})", "-min(-{u},-{v})"],
}
PLAIN = {"square": "{u}^2", "max": "max({u},{v})"} | {s: "{u}" + s + "{v}" for s in "+-*"}
MEANINGS = {
    "sigmoid": lambda u: 1 / (1 + mpmath.exp(-u)),
    "softplus": lambda u: mpmath.log(1 + mpmath.exp(u)),
    "relu": lambda u: max(u, mpmath.mpf(0)),
    "step": lambda u: mpmath.mpf(u > 0),
    "square": lambda u: u * u,
    "+": lambda u, v: u + v,
    "-": lambda u, v: u - v,
    "*": lambda u, v: u * v,
    **{"tanh": mpmath.tanh, "exp": mpmath.exp, "abs": abs, "max": max},
}


def grow(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice([*VARIABLES, "x", "y", *SMALL])
    kind = rng.choice([*IDENTITIES, "+", "-", "*", "*"])
    count = 2 if kind in ("+", "-", "*", "max") else 1
    return kind, *(grow(rng, depth - 1) for _ in range(count))


def spell(tree, rng=None):
    """With `rng`, identities are applied here and there."""
    if isinstance(tree, str):
        return tree
    kind, *operands = tree
    form = PLAIN.get(kind, kind + "({u})")
    if rng and kind in IDENTITIES and rng.random() < 0.5:
        form = rng.choice(IDENTITIES[kind])
    return (
        "(" + form.format(**dict(zip("uv", [spell(o, rng) for o in operands], strict=False))) + ")"
    )


def value(tree, point):
    if isinstance(tree, str):
        return mpmath.mpf(point.get(tree, tree))
    operands = [value(operand, point) for operand in tree[1:]]
    if tree[0] in ("exp", "sigmoid", "tanh", "softplus") and abs(operands[0]) > 1e15:
        raise OverflowError
    return MEANINGS[tree[0]](*operands)


def saturated(rng):
    """A key with a factor or term that is flat to far more digits than a float has."""
    large = rng.choice([("exp", "10"), ("exp", "5"), "40", "800", ("exp", ("exp", "3"))])
    inside = rng.choice([large, ("-", "0", large), ("*", large, "x"), ("+", large, grow(rng, 1))])
    return rng.choice("+*"), grow(rng, 2), (rng.choice(["sigmoid", "tanh", "softplus"]), inside)


def swamped(rng):
    large = rng.choice(["1e12", "1e20", ("exp", "40"), ("exp", ("abs", "x")), ("exp", "p")])
    return "+", ("*", large, rng.choice(["x", ("square", "y"), ("+", "p", "1")])), grow(rng, 2)


def slip(tree, rng):
    if isinstance(tree, str) or rng.random() < 0.25:
        return rng.choice([("*", "2", tree), ("+", tree, "0.001"), ("abs", tree), ("-", "0", tree)])
    index = rng.randrange(1, len(tree))
    return *tree[:index], slip(tree[index], rng), *tree[index + 1 :]


def far_kink(tree, rng):
    """`tree` plus a term that is 0 until far out, and a point beyond that."""
    far = rng.choice([7, 15, 40, 300, 5000, 10**6])
    inside, point = rng.choice(
        [
            ("x", {"x": far + 1}),
            (("-", "0", "y"), {"y": -far - 1}),
            (("*", "x", "y"), {"x": 2 * far**0.5, "y": far**0.5}),
            (("-", "p", "x"), {"p": far + 3}),
        ]
    )
    return ("+", tree, (rng.choice(["relu", "step"]), ("-", inside, str(far)))), point


def differ(key, other, points):
    """Beyond the last 900 digits of the larger, which rounding could have touched."""
    with mpmath.workdps(DIGITS):
        for point in points:
            try:
                first, second = value(key, point), value(other, point)
            except OverflowError:
                continue
            if abs(first - second) > max(abs(first), abs(second), 1) * mpmath.mpf(10) ** -600:
                return True
    return False


def pairs(seed):
    """Endless rows of family, key, answer, and whether the answer is right."""
    rng = random.Random(seed)
    while True:
        family = rng.choice(["plain", "saturated", "swamped"])
        key = {"saturated": saturated, "swamped": swamped}.get(family, lambda r: grow(r, 4))(rng)
        point = {"x": rng.uniform(-2, 2), "y": rng.uniform(-2, 2), "a": rng.random(), "p": 0.7}
        fault, answer = rng.choice(["none", "none", "slip", "far kink"]), key
        if fault == "slip":
            answer = slip(key, rng)
        elif fault == "far kink":
            answer, beyond = far_kink(key, rng)
            point |= beyond
        if fault == "none" or differ(key, answer, [point]):
            yield f"{family}, {fault}", spell(key), spell(answer, rng), fault == "none"


def wrong_verdicts(count, seed):
    """The pairs of each family that were judged, and those judged wrongly."""
    judged, failures = Counter(), []
    for family, key, answer, right in pairs(seed):
        status = Formula(key, VARIABLES).check(answer).status
        if status == "unreadable":  # identities can take it past the limit of size
            continue
        judged[family] += 1
        if (status == "correct") != right:
            failures.append((family, key, answer))
        if judged.total() == count:
            return judged, failures


if __name__ == "__main__":
    judged, failures = wrong_verdicts(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
    print(*failures, sep="\n")
    print(f"{len(failures)} wrong verdicts in {judged.total():,} pairs: {dict(judged)}")
    sys.exit(bool(failures))
