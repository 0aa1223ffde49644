"""Whether rounding explains an answer that is outside its tolerance."""

import math
from functools import partial

from grader.answers.kinds import Entries, Numeric
from grader.answers.numbers import terminates
from grader.exercise.mistakes import near
from grader.exercise.model import Part
from grader.exercise.tolerance import allowance, drift
from grader.marking.guessing import is_effortless
from grader.marking.working import Working

# An answer this many tolerances off may be due to rounding, which is then worked out in full.
_NEAR_MISS = 30
_MAX_NUDGES = 80


def explains(working: Working, part: Part, answer: Entries, decimals: int) -> bool:
    """Whether rounding some values to `decimals` on the way, and not others, can give `answer`."""
    step = working.posed(part)
    # An exercise that sets a tolerance of its own has allowed for all rounding.
    if step is None or step.tolerance or not _is_rounded_kind(part):
        return False
    if is_effortless(part, answer, working.variant, working.before(part)):
        return False
    return _within_worst_case(working, part, answer, decimals)


def is_rounded_too_far(
    working: Working, part: Part, answer: Entries, first: Entries | None
) -> bool:
    """Whether `answer` is right but for its decimals. `first` is an earlier answer that was."""
    if not _is_rounded_kind(part):
        return False
    kept = decimals_kept(answer, working.variant.decimals)
    if first is not None:
        kept = max(kept, decimals_kept(first, working.variant.decimals))
    if not 0 < kept < working.variant.decimals:
        return False
    for target in dict.fromkeys((working.target(part), part.key)):
        allowed = [0.5 * 10.0**-kept + t for t in near(part, target, working.variant.decimals)]
        if all(part.kind.matches(answer, target, allowed)):
            return True
    # With still fewer decimals, rounding on the way could explain almost anything.
    habitual = first is not None or kept == working.variant.decimals - 1
    return habitual and _within_worst_case(working, part, answer, kept)


def decimals_kept(answer: Entries, asked: int) -> int:
    """The decimals that `answer` needs, up to `asked`."""
    values = [x for x in answer if isinstance(x, float) and not math.isnan(x)]
    return next((n for n in range(asked) if all(terminates(x, n) for x in values)), asked)


def _is_rounded_kind(part: Part) -> bool:
    return isinstance(part.kind, Numeric) and not part.kind.whole


def _within_worst_case(working: Working, part: Part, answer: Entries, decimals: int) -> bool:
    """Moves each value that could be rounded in turn, and adds up the effects.

    That takes many replays, so only a near miss gets it.
    """
    target = working.target(part)
    gate = [_NEAR_MISS * max(t, 10.0**-decimals) for t in near(part, target, decimals)]
    if not all(part.kind.matches(answer, target, gate)):
        return False
    run = partial(
        working.replay.run,
        handed=working.answers,
        from_student=True,
        until=part.step,
        decimals=decimals,
    )
    count = run(nudge=-1).inexact
    total = [0.0] * len(target)
    for nudge in range(max(0, count - _MAX_NUDGES), count):
        if other := run(nudge=nudge).steps.get(part.step):
            moved = map(drift, target, other.entries)
            total = [so_far + extra for so_far, extra in zip(total, moved, strict=False)]
    worst = [allowance(x, decimals, d) for x, d in zip(target, total, strict=False)]
    return all(part.kind.matches(answer, target, worst))
