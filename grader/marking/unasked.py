"""Carries a slip in a value that the sheet does not ask for.

Say two gradients are both wrong, and both use a δ that is not asked for. The first shows what δ the
student had. If that δ gives the second too, there was one slip. Which value slipped is not known,
so each that the exercise marks with `note` or `rounded` is tried in turn.
"""

from grader.answers.kinds import Entries, Entry, Interval, Numeric
from grader.exercise.mistakes import near
from grader.exercise.model import Part
from grader.exercise.tolerance import EXACT
from grader.exercise.work import Shift
from grader.marking.working import Finding, Working

_MAX_VALUES = 60
# Small enough to stay on one side of a kink, and large enough to show above rounding errors.
_PROBE = 1e-3
_MAX_SECANTS = 14


def shares_a_slip(working: Working, part: Part, answer: Entries, earlier: Finding) -> bool:
    """Whether one wrong unasked value gives both `answer` and the `earlier` one."""
    numbers = all(isinstance(p.kind, Numeric | Interval) for p in (part, earlier.part))
    if not numbers or earlier.part.judged or earlier.status == "carried":
        return False
    if not working.run().roundable:
        return False
    before = range(working.run(shift=Shift()).unasked_before.get(earlier.part.step, 0))
    # Most values reach later steps only through an answer. One replay shows whether any does not.
    if not any(_slopes(working, part, Shift(before, _PROBE))):
        return False
    for number in before[-_MAX_VALUES:]:
        probe = Shift.of_one(number, _PROBE)
        theirs, ours = _slopes(working, earlier.part, probe), _slopes(working, part, probe)
        if not (any(theirs) and any(ours)):
            continue
        # The entry that shows the value best.
        index = max(range(len(theirs)), key=lambda index: abs(theirs[index]))
        amount = _revealed(working, earlier, number, index, theirs[index])
        if amount is None:
            continue
        # The earlier answer is rounded, so it shows the value only so well.
        doubt = _tolerances(working, earlier.part, earlier.answer)[index] / abs(theirs[index])
        shift = Shift.of_one(number, amount)
        if _fits(working, earlier.part, earlier.answer, shift, [doubt * s for s in theirs]) and (
            _fits(working, part, answer, shift, [doubt * s for s in ours])
        ):
            return True
    return False


def _slopes(working: Working, part: Part, probe: Shift) -> list[float]:
    """How fast each entry of `part` changes with what `probe` moves."""
    before, after = working.posed(part), working.posed(part, shift=probe)
    if before is None or after is None or before.entries == after.entries:
        return []
    pairs = zip(before.entries, after.entries, strict=True)
    return [_gap(old, new) / probe.amount for old, new in pairs]


def _gap(old: Entry, new: Entry) -> float:
    return new - old if isinstance(old, float) and isinstance(new, float) and new != old else 0.0


def _revealed(
    working: Working, earlier: Finding, number: int, index: int, slope: float
) -> float | None:
    """What must be added to the value to give this entry of the earlier answer, by secants."""
    wanted, reached = earlier.answer[index], working.target(earlier.part)[index]
    if not isinstance(wanted, float) or not isinstance(reached, float):
        return None
    amount, miss = 0.0, wanted - reached
    for _ in range(_MAX_SECANTS):
        if not abs(miss) > EXACT or abs(slope) < EXACT:
            break
        move = miss / slope
        amount += move
        step = working.posed(earlier.part, shift=Shift.of_one(number, amount))
        if step is None or not isinstance(value := step.entries[index], float):
            return None
        slope, miss, reached = (value - reached) / move, wanted - value, value
    return amount or None


def _fits(working: Working, part: Part, answer: Entries, shift: Shift, doubts: list[float]) -> bool:
    step = working.posed(part, shift=shift)
    if step is None:
        return False
    own = _tolerances(working, part, step.entries)
    allowed = [tolerance + abs(doubt) for tolerance, doubt in zip(own, doubts, strict=True)]
    return all(part.kind.matches(answer, step.entries, allowed))


def _tolerances(working: Working, part: Part, entries: Entries) -> list[float]:
    """Never exact: a slip can turn a value that ends into one that is rounded."""
    decimals = working.variant.decimals
    return [max(tolerance, 0.5 * 10.0**-decimals) for tolerance in near(part, entries, decimals)]
