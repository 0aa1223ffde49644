"""Students who make one slip, in an answer or on the way, and work on correctly."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from grader.answers.kinds import Entries, Formulas, Numeric, Policy
from grader.answers.numbers import round_half_away
from grader.authoring.simulate import typed_as, worked_answers
from grader.exercise.mistakes import list_mistakes
from grader.exercise.model import Part, Variant
from grader.exercise.replay import Replay
from grader.exercise.work import Shift
from grader.marking.question import mark_question
from grader.marking.rules import HEDGE, TOO_FEW_DECIMALS
from grader.marking.working import usable

UNASKED = "a value that is not asked for"


class Trial(NamedTuple):
    """`place` is the step that slipped, or UNASKED. `lost` are the steps without full marks."""

    place: str
    typed: dict[str, str]
    lost: list[str]
    # The student was told, with no doubt left, of a named mistake that they did not make.
    accused: bool
    named: bool


def slip_trials(replay: Replay, variant: Variant, rng: random.Random, unasked: int) -> list[Trial]:
    """A slip at each step and at up to `unasked` other values, and one named mistake.

    Slips that cost nothing are left out.
    """
    trials = []
    for place, typed, named in _sheets(replay, variant, rng, unasked):
        marks = mark_question(replay.exercise, variant, typed, replay=replay)
        answered = [
            (p.step, m) for p, m in zip(variant.parts, marks, strict=True) if p.step in typed
        ]
        lost = [step for step, mark in answered if mark.share < 1]
        accused = not named and any(
            mark.mistake not in (None, TOO_FEW_DECIMALS) and not mark.feedback.startswith(HEDGE)
            for _, mark in answered
        )
        if lost:
            trials.append(Trial(place, typed, lost, accused, named))
    return trials


def _sheets(
    replay: Replay, variant: Variant, rng: random.Random, unasked: int
) -> Iterator[tuple[str, dict[str, str], bool]]:
    """The place of each slip, the answers, and whether it is a named mistake."""
    for part in variant.parts:
        if slip := _slipped(part, variant.decimals, rng):
            yield part.step, worked_answers(replay, variant, {part.step: slip}), False
    part = rng.choice(variant.parts)
    listed = list_mistakes(replay, variant.parts)[part.step].values()
    if named := [entries for entries in listed if len(entries) == len(part.key)]:
        yield part.step, worked_answers(replay, variant, {part.step: rng.choice(named)}), True
    values = replay.run(shift=Shift()).unasked
    for number in rng.sample(range(len(values)), min(unasked, len(values))):
        amount = _miswritten(values[number], variant.decimals, rng) - values[number]
        work = replay.run(shift=Shift.of_one(number, amount), from_student=True)
        steps = [(part, usable(part, work)) for part in variant.parts]
        typed = {p.step: typed_as(p, s.entries, variant.decimals) for p, s in steps if s}
        yield UNASKED, typed, False


def _slipped(part: Part, decimals: int, rng: random.Random) -> Entries | None:
    if part.judged or not isinstance(part.kind, Numeric | Formulas | Policy):
        return None
    index = rng.randrange(len(part.key))
    entry = part.key[index]
    if isinstance(entry, float):
        entry = _miswritten(round_half_away(entry, decimals), decimals, rng)
        entry = float(round(entry)) if getattr(part.kind, "whole", False) else entry
    elif isinstance(part.kind, Formulas):
        name = rng.choice([name for name, _ in part.kind.variables] or ["1"])
        entry = rng.choice((f"3*({entry})", f"({entry}) + 1", f"({entry})*{name}", f"-({entry})"))
    elif isinstance(part.kind, Policy):
        entry = (rng.choice(part.kind.actions),)
    return (*part.key[:index], entry, *part.key[index + 1 :])


def _miswritten(value: float, decimals: int, rng: random.Random) -> float:
    """A digit off by up to 3, a lost sign, or a few per cent."""
    text = f"{abs(value):.{decimals}f}".rstrip("0")
    whole, _, fraction = text.partition(".")
    way = rng.random()
    if way < 0.15 and value:
        return -value
    if way < 0.35 and fraction:
        factor = 1 + rng.choice((-1, 1)) * rng.uniform(0.03, 0.3)
        return round_half_away(value * factor, max(len(fraction), 1))
    significant = len((whole + fraction).lstrip("0")) or 1
    place = rng.randrange(significant) - len(fraction)
    return round(value + rng.choice((-3, -2, -1, 1, 2, 3)) * 10.0**place, 9)
