"""Carried credit goes only to work on this variant.

Any sheet that agrees with itself looks carried: a classmate's key, invented round numbers, or
0.00001 in every box. Two tests tell these from a slip.

- The answers must come from this student's givens: `is_own_work`.
- A step that has become trivial earns only beside as much real work: `outweighs_trivial`.
"""

import math
import statistics
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from grader.answers.kinds import Entry, Formulas, Interval, Numeric
from grader.exercise.givens import numbers_in
from grader.exercise.mistakes import near
from grader.exercise.peers import peers_of
from grader.exercise.replay import Replay
from grader.exercise.work import Work
from grader.marking import guessing
from grader.marking.rules import TOO_FEW_DECIMALS
from grader.marking.small_slips import could_be_small_slip, digits, pen_slip
from grader.marking.unasked import shares_a_slip
from grader.marking.working import Finding, Working, usable

# So many right digits seldom come by chance.
_ENOUGH_DIGITS = 5
# One value can be made to explain any one entry, or any two that must add up to 1.
_ENOUGH_ENTRIES = 3
# The share of other variants that the answers may fit as well as the student's own.
_MAX_RIVALS = 0.13
# A wrong formula is no nearer one key than another, so there only the carried steps can tell.
_MAX_RIVALS_OF_A_FORMULA = 0.7
# Rounded further than this, a value could be a guess.
_ROUGH = 0.1

NOT_OWN_WORK = (
    "This follows from your earlier answers, but they do not follow from the numbers on your "
    "sheet, so nothing is carried. Start again from those."
)
NO_WORK_LEFT = (
    "Your earlier answer leaves no work in this step, so nothing is carried. Correct that first."
)


class Evidence:
    def __init__(self, working: Working) -> None:
        self.working = working
        self._trivial: dict[str, bool] = {}

    def objection(self, finding: Finding) -> str | None:
        """Why nothing is carried to this answer, in words for the student."""
        if self.is_trivial(finding) and not self.outweighs_trivial:
            return NO_WORK_LEFT
        return None if self.is_own_work else NOT_OWN_WORK

    def is_trivial(self, finding: Finding) -> bool:
        """Whether a guess would have done for this step, as the student's own values pose it."""
        part, working = finding.part, self.working
        if part.step not in self._trivial:
            # Where actions tie, it is the step that is trivial, whichever of them is given.
            tied = finding.status == "carried" and isinstance(part.key[0], tuple)
            entries = working.target(part) if tied else finding.answer
            self._trivial[part.step] = self._is_rough(finding) or guessing.is_trivial(
                part, entries, working.variant, working.before(part)
            )
        return self._trivial[part.step]

    def _is_rough(self, finding: Finding) -> bool:
        if finding.mistake != TOO_FEW_DECIMALS:
            return False
        target = self.working.target(finding.part)
        allowed = _ROUGH * max(abs(x) for x in target if isinstance(x, float))
        return not all(finding.part.kind.matches(finding.answer, target, [allowed] * len(target)))

    @cached_property
    def outweighs_trivial(self) -> bool:
        """Whether the real work in this question weighs as much as the trivial steps carried."""
        real = trivial = 0.0
        for finding in self.working.findings.values():
            part = finding.part
            if finding.status == "correct":
                real += part.weight
            elif not self.is_trivial(finding):
                real += part.weight * self._work_in(finding)
            elif finding.status == "carried" or finding.charged_in:
                trivial += part.weight
            elif finding.status == "wrong" and self.working.fitting(part).count(False) > 1:
                return False  # one entry can land on 0 by a slip, but not several
        return real >= trivial

    def _work_in(self, finding: Finding) -> float:
        part, answer = finding.part, finding.answer
        if finding.status != "wrong":
            return 1.0
        if could_be_small_slip(part, answer, self.working.target(part)):
            return 1.0
        return statistics.fmean(self.working.fitting(part))

    @cached_property
    def is_own_work(self) -> bool:
        """Whether anything ties the answers to this variant. The quick signs are tried first."""
        signs = (
            self._has_right_digits,
            self._has_named_mistake,
            self._beats_peers,
            self._is_traced,
        )
        return any(sign() for sign in signs)

    def _has_right_digits(self) -> bool:
        """Values of the key that could not have been copied from the sheet."""
        right: set[Entry] = set()
        for finding in self.working.findings.values():
            part = finding.part
            if len(finding.answer) == len(part.key) and not isinstance(part.kind, Formulas):
                agree = part.kind.matches(finding.answer, part.key, part.tolerance)
                # A few entries among many agree by chance.
                if 2 * sum(agree) >= len(agree):
                    right.update(key for key, good in zip(part.key, agree, strict=False) if good)
        right -= {1.0, -1.0, math.inf, -math.inf, *numbers_in(self.working.variant.givens)}
        return sum(len(digits(x)) for x in right if isinstance(x, float)) >= _ENOUGH_DIGITS

    def _has_named_mistake(self) -> bool:
        """A named mistake is made on this variant's givens."""
        slips = self.working.slips
        return any(s.mistake and not s.doubtful and not self.is_trivial(s) for s in slips)

    def _is_traced(self) -> bool:
        """One wrong value on the way explains a whole answer, as one exponential does a softmax."""
        working = self.working
        return any(
            slip.status == "wrong"
            and working.fitting(slip.part).count(False) >= _ENOUGH_ENTRIES
            and not self.is_trivial(slip)
            and shares_a_slip(working, slip.part, slip.answer, slip)
            for slip in working.slips
        )

    def _beats_peers(self) -> bool:
        """Whether the answers fit this variant better than they fit most others.

        To a sheet made without these givens, this variant is one among many. So such a sheet
        passes about as often as `_MAX_RIVALS` says, however it was made.
        """
        working = self.working
        counted = [
            finding
            for finding in working.findings.values()
            if finding.part.step in working.answers
            and isinstance(finding.part.kind, Numeric | Interval | Formulas)
            and not finding.part.judged
            and (finding.status in ("correct", "wrong") or not self.is_trivial(finding))
        ]
        wrong = [finding for finding in counted if finding.status in ("wrong", "mistake")]
        # One answer may be near its key by a slip. Among several wrong ones, some are by luck.
        nearness = len(wrong) == 1

        def misfit(findings: Iterable[Finding], work: Work) -> float:
            decimals = working.variant.decimals
            return sum(_misfit(finding, work, decimals, nearness) for finding in findings)

        own = misfit((finding for finding in counted if finding.status != "carried"), working.run())
        in_formulas = all(isinstance(finding.part.kind, Formulas) for finding in wrong)
        share = _MAX_RIVALS_OF_A_FORMULA if wrong and in_formulas else _MAX_RIVALS

        def is_rival(peer: Replay) -> bool:
            work = peer.run(handed=working.answers, from_student=True)
            return misfit(counted, work) <= own + 1e-9

        # The student's difficulty is not stored, so each is tried. One rival proves nothing.
        for peers in peers_of(working.exercise, working.variant):
            allowed = max(1, int(share * len(peers)))
            if next(islice(filter(is_rival, peers), allowed, None), None):
                return False
        return True


def _misfit(finding: Finding, work: Work, decimals: int, nearness: bool) -> float:
    """From 0, where the answer is the step that `work` came to, up to 1."""
    part, answer = finding.part, finding.answer
    if (step := usable(part, work)) is None:
        return 1.0
    allowed = near(part, step.entries, decimals)
    try:
        right = part.kind.matches(answer, step.entries, allowed)
    except ValueError:  # a peer's formula, in other variables
        return 1.0
    entries = zip(right, answer, step.entries, allowed, strict=False)
    return sum(_distance(x, y, t, nearness) for good, x, y, t in entries if not good) / len(right)


def _distance(written: Entry, meant: Entry, tolerance: float, nearness: bool) -> float:
    """How unlike two entries are that do not agree: a quarter for a slip of the pen, or more."""
    if not isinstance(written, float) or not isinstance(meant, float):
        return 1.0
    if pen_slip(written, meant, tolerance):
        return 0.25
    gap = abs(written - meant) / (abs(written) + abs(meant) or 1)
    return 0.5 + 0.5 * gap if nearness and math.isfinite(gap) else 1.0
