"""Slips that recur in learning from experience."""

from grader import Mistake, Work

NO_DISCOUNT = Mistake("no-discount", "You left out γ. Whatever comes later is discounted.")
NO_RATE = Mistake("no-rate", "You replaced the estimate with the target. Move only the share α.")
RATE_SWAPPED = Mistake("rate-swapped", "You swapped the weights. α goes with the target.")
UPDATE_MISTAKES = dict([NO_RATE, RATE_SWAPPED])


def updated(old: float, target: float, alpha: float, work: Work) -> float:
    alpha = 1.0 if work.slips(NO_RATE) else 1 - alpha if work.slips(RATE_SWAPPED) else alpha
    return old + alpha * (target - old)
