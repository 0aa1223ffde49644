"""Whether a student's answers fit their own variant better than they fit most others.

To a sheet made without the student's givens, their variant is one among many. So such a sheet
passes about as often as `_MAX_RIVALS` says, however it was made.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from grader.answers.kinds import Entry, Formulas
from grader.exercise.mistakes import near
from grader.exercise.peers import peers_of
from grader.exercise.replay import Replay
from grader.exercise.work import Work
from grader.marking.small_slips import pen_slip
from grader.marking.working import Finding, Working, usable

# The share of other variants that the answers may fit as well as the student's own.
_MAX_RIVALS = 0.13
# A wrong formula is no nearer one key than another, so there only the carried steps can tell.
_MAX_RIVALS_OF_A_FORMULA = 0.7


def beats_peers(working: Working, counted: Sequence[Finding]) -> bool:
    """`counted` are the answers to judge by."""
    wrong = [finding for finding in counted if finding.status in ("wrong", "mistake")]
    # One answer may be near its key by a slip. Among several wrong ones, some are by luck.
    nearness = len(wrong) == 1

    def misfits(findings: Sequence[Finding], work: Work) -> Iterator[float]:
        return (_misfit(finding, work, working.variant.decimals, nearness) for finding in findings)

    own = sum(misfits([f for f in counted if f.status != "carried"], working.run()))

    def is_rival(peer: Replay) -> bool:
        work = peer.run(handed=working.answers, from_student=True)
        return all(total <= own + 1e-9 for total in accumulate(misfits(counted, work)))

    in_formulas = wrong and all(isinstance(finding.part.kind, Formulas) for finding in wrong)
    share = _MAX_RIVALS_OF_A_FORMULA if in_formulas else _MAX_RIVALS
    # The student's difficulty is not stored, so each is tried. One rival proves nothing.
    return all(
        _at_most(max(1, int(share * len(peers))), is_rival, peers)
        for peers in peers_of(working.exercise, working.variant)
    )


def _at_most(allowed: int, is_rival: Callable[[Replay], bool], peers: Sequence[Replay]) -> bool:
    """Stops as soon as the answer is known, since each peer takes a replay."""
    for index, peer in enumerate(peers):
        if not 0 <= allowed < len(peers) - index:
            break
        if is_rival(peer):
            allowed -= 1
    return allowed >= 0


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
