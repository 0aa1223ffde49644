import numpy as np

from grader import Draw, Exercise, Givens, Matrix, Mistake, Share, Vector, Work, check_rectangular

NO_BIAS = Mistake("no-bias", "You left out the biases. Each logit has its own.")
SIGMOID = Mistake(
    "sigmoid-for-softmax", "You applied a sigmoid to each logit. Softmax divides by a common sum."
)
SIGN = Mistake("sign", "Your sign is reversed. The loss rises with a logit that is too high.")
EXTRA_SLOPE = Mistake(
    "extra-slope", "You multiplied by p(1 − p). The logarithm has already cancelled that slope."
)
ONE_LOGIT = Mistake(
    "true-class-only", "You gave the other classes no gradient. Every logit is in the denominator."
)
UNTRANSPOSED = Mistake("untransposed", "You used the rows of W. An input's weights are a column.")


class Classifier(Givens):
    x: Vector
    weights: Matrix
    bias: Vector
    target: list[Share]
    ask_input: bool = True

    def __post_init__(self) -> None:
        check_rectangular("weights", self.weights)
        if len(self.weights[0]) != len(self.x):
            raise ValueError("The weights need a column for each entry of x.")
        if not 1 < len(self.weights) == len(self.bias) == len(self.target):
            raise ValueError("Give two or more classes, each with weights, a bias and a target.")
        if abs(sum(self.target) - 1) > 1e-9:
            raise ValueError("The target must add up to 1.")


def draw(rng: Draw) -> Classifier:
    x = rng.given("x", rng.vector(rng.by_difficulty(2, 2, 3), -3, 3, 0.5, zero=False))
    weights, bias = rng.matrix(3, len(x), -0.9, 0.9, 0.1), rng.vector(3, -1, 1, 0.1, zero=False)
    target = rng.shuffled([0.7, 0.2, 0.1] if rng.difficulty == "hard" else [1.0, 0.0, 0.0])
    return Classifier(x, weights, bias, target, rng.difficulty != "easy")


def solve(given: Classifier, work: Work) -> None:
    weights, y = np.array(given.weights), np.array(given.target)
    z = work.step("logits", weights @ given.x + (0 if work.slips(NO_BIAS) else given.bias))
    shift = z.max() if abs(z.max()) > 5 else 0
    powers = work.rounded(np.exp(z - shift))
    p = 1 / (1 + np.exp(-z)) if work.slips(SIGMOID) else powers / powers.sum()
    p = work.step("probabilities", p)
    work.require(p.min() > 0.05 and abs(p - y).min() > 0.04, "every class must matter")
    delta = y - p if work.slips(SIGN) else p - y
    if work.slips(EXTRA_SLOPE):
        delta = delta * p * (1 - p)
    if y.max() == 1 and work.slips(ONE_LOGIT):
        delta = delta * y
    delta = work.step("delta", delta)
    work.step("grad_weights", np.outer(delta, given.x))
    if given.ask_input:
        by_rows = len(y) == len(given.x) and work.slips(UNTRANSPOSED)
        work.step("grad_input", (weights if by_rows else weights.T) @ delta)
    work.show(shift=shift, powers=powers, columns=weights.T)


exercise = Exercise("Backpropagation through softmax and cross-entropy", draw, solve)
