"""Upper confidence bounds, for bandits and for tree search."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from grader import Mistake, Work

LOG_10 = Mistake("log-10", "You took the logarithm to base 10. It is the natural one, ln.")
NO_ROOT = Mistake("no-root", "You left out the square root in the bonus.")
C_INSIDE = Mistake("c-under-root", "You put c under the square root. It multiplies the root.")
MISTAKES = dict([LOG_10, NO_ROOT, C_INSIDE])
NAMES = "ABCDEFGH"


def bonuses(counts: Sequence[int], total: int, c: float, work: Work) -> NDArray[np.float64]:
    log = work.rounded(np.log10(total) if work.slips(LOG_10) else np.log(total))
    ratios = work.rounded(log / np.array(counts))
    if work.slips(C_INSIDE):
        return np.asarray(np.sqrt(c * ratios))
    return np.asarray(c * (ratios if work.slips(NO_ROOT) else work.rounded(np.sqrt(ratios))))


def pick_largest(step: str, scores: NDArray[np.float64], work: Work) -> int:
    """Asks for the name with the largest score, and returns its place."""
    names = list(NAMES[: len(scores)])
    best = [name for name, score in zip(names, scores, strict=True) if score >= scores.max() - 1e-9]
    work.require(np.diff(np.sort(scores))[-1] > 0.05, "a clear winner")
    return names.index(work.choice(step, best, names, weight=0.5))


def check_arms(values: Sequence[float], counts: Sequence[int]) -> None:
    if not 2 <= len(values) == len(counts) <= len(NAMES):
        raise ValueError(f"Give 2 to {len(NAMES)} actions, with a count for each.")
