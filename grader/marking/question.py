"""Marks one question: each part against the key, the student's own work, and named mistakes."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from grader.answers.answer_file import part_label
from grader.answers.kinds import Entries, Numeric
from grader.answers.unreadable import Unreadable, WrongSize
from grader.exercise.mistakes import fits, is_finite, near
from grader.exercise.model import Exercise, Part, Variant
from grader.exercise.replay import Replay
from grader.exercise.tolerance import allowance, drift
from grader.exercise.work import Step, Work
from grader.marking import guessing
from grader.marking.diagnosis import decimals_kept, describe_wrong
from grader.marking.marks import Credit, Mark

TOO_FEW_DECIMALS = "too-few-decimals"

_FULL_CREDIT = Credit()
# An answer this many tolerances off may be due to rounding, which is then worked out in full.
_NEAR_MISS = 30
_MAX_NUDGES = 80


def mark_question(
    exercise: Exercise[Any],
    variant: Variant,
    typed: Mapping[str, str],
    credit: Credit = _FULL_CREDIT,
    replay: Replay | None = None,
) -> list[Mark]:
    """A mark for each of the variant's parts. `typed` is by step name. Never raises.

    To mark one variant many times, pass its `replay`, which remembers the mistakes.
    """
    marker = _Marker(exercise, variant, credit)
    if replay:
        marker.replay = replay
    return marker.mark_all(typed)


class _Marker:
    def __init__(self, exercise: Exercise[Any], variant: Variant, credit: Credit) -> None:
        self.exercise, self.variant, self.credit = exercise, variant, credit
        self.answers: dict[str, Entries] = {}
        self.last = ""
        self.runs: dict[str, Work] = {}
        # What the parts marked so far have shown.
        self.earlier: dict[str, Entries] = {}
        self.slipped = False
        self.flattened = False
        self.departed = False
        self.charged: dict[str, str] = {}

    def mark_all(self, typed: Mapping[str, str]) -> list[Mark]:
        parts = self.variant.parts
        marks = [self.read(part, typed.get(part.step, "")) for part in parts]
        for index, part in enumerate(parts):
            mark = marks[index]
            answer = mark.entries
            try:
                if mark.status == "wrong" and answer is not None:
                    mark = self.mark(part, answer)
                    mark.entries = answer
                elif mark.status == "unreadable" and answer is not None:
                    mark = self.named(part, answer) or mark
                    mark.entries = answer if mark.mistake else None
                self.remember(part, mark, part_label(0, index)[1:])
            except Exception as error:
                mark = _fault(error)
            marks[index] = mark
        return marks

    def read(self, part: Part, text: str) -> Mark:
        """The part's mark where the key settles it; otherwise `wrong`, to be looked at again."""
        if not text.strip():
            return Mark("blank", feedback="No answer.")
        try:
            answer = self.answers[part.step] = part.kind.read(text)
            if not part.judged and all(part.kind.matches(answer, part.key, part.tolerance)):
                return Mark("correct", 1.0, entries=answer)
            mark = Mark("wrong", entries=answer)
        except WrongSize as error:
            mark = Mark("unreadable", feedback=str(error), entries=error.entries or None)
        except Unreadable as error:
            return Mark("unreadable", feedback=str(error))
        except Exception as error:
            return _fault(error)
        self.last = part.step
        return mark

    def remember(self, part: Part, mark: Mark, letter: str) -> None:
        answer = self.answers.get(part.step)
        self.departed |= answer != part.key
        if mark.mistake:
            self.charged.setdefault(mark.mistake, letter)
        if answer is not None:
            self.earlier[part.step] = answer
            if mark.status != "correct" and part.step != self.last and not self.flattened:
                self.slipped = True
                if mark.status != "carried":
                    self.flattened = guessing.flattens_later_steps(part, answer, self.variant)

    @cached_property
    def replay(self) -> Replay:
        return Replay.of(self.exercise, self.variant)

    @cached_property
    def own(self) -> Work:
        """Each step as it follows from the student's own earlier answers."""
        return self.replay.run(handed=self.answers, from_student=True, until=self.last)

    def mark(self, part: Part, answer: Entries) -> Mark:
        step = self.own.steps.get(part.step)
        if part.judged:
            return self.mark_design(part, answer, step)
        if step and not (len(step.entries) == len(part.key) and is_finite(step.entries)):
            step = None
        trivial = self.flattened and self.is_effortless(part, answer)
        if step and step.entries != part.key and fits(part, answer, step, self.variant.decimals):
            if not trivial:
                return self.followed()
            reason = "Your earlier answer leaves no work in this step, so nothing is carried."
            return Mark("wrong", feedback=f"Not right. {reason}")

        right = part.kind.matches(answer, part.key, part.tolerance)
        share = self.part_credit(part, answer, right)
        target = part.key
        if step and step.entries != part.key and not self.flattened:
            allowed = near(part, step.entries, self.variant.decimals)
            carried = part.kind.matches(answer, step.entries, allowed)
            either = [a or b for a, b in zip(right, carried, strict=True)]
            if all(either):
                return self.followed(share)
            share += self.credit.carried * (self.part_credit(part, answer, either) - share)
            right, target = either, step.entries
        mark = self.named(part, answer)
        if mark is None and step and self.is_rounding(part, answer, step):
            return self.followed(share)
        mark = mark or self.too_few_decimals(part, answer, target)
        if mark is None:
            return Mark("wrong", share, describe_wrong(part, answer, target, right))
        mark.share = max(mark.share, share)
        return mark

    def followed(self, share: float = 0.0) -> Mark:
        """The mark of an answer that follows from earlier ones, which may only be rounded."""
        if not self.slipped:
            return Mark("correct", 1.0)
        share = max(share, self.credit.carried)
        return Mark("carried", share, "Right, given your earlier answers.")

    def mark_design(self, part: Part, answer: Entries, step: Step | None) -> Mark:
        if step is None or step.judge is None:
            return Mark("wrong", feedback="This cannot be tried out on your earlier answers.")
        flaw = step.judge(step.value_of(answer))
        if flaw is None:
            return Mark("correct", 1.0)
        mark = self.named(part, answer) or Mark("wrong")
        mark.feedback = f"{flaw} {mark.feedback}".strip()
        return mark

    def is_rounding(self, part: Part, answer: Entries, step: Step) -> bool:
        """Whether rounding some values on the way, and not others, can turn `step` into `answer`.

        This is the worst case, found by moving each such value in turn. It takes many replays,
        so only a near miss gets it.
        """
        if not isinstance(part.kind, Numeric) or part.kind.whole or step.tolerance:
            return False
        decimals = self.variant.decimals
        gate = [_NEAR_MISS * max(t, 10.0**-decimals) for t in near(part, step.entries, decimals)]
        if not all(part.kind.matches(answer, step.entries, gate)):
            return False
        if self.is_effortless(part, answer):
            return False
        run = partial(self.replay.run, handed=self.answers, from_student=True, until=part.step)
        count = run(nudge=-1).inexact
        total = [0.0] * len(step.entries)
        for nudge in range(max(0, count - _MAX_NUDGES), count):
            if other := run(nudge=nudge).steps.get(part.step):
                moved = map(drift, step.entries, other.entries)
                total = [so_far + extra for so_far, extra in zip(total, moved, strict=False)]
        worst = [allowance(x, decimals, d) for x, d in zip(step.entries, total, strict=False)]
        return all(part.kind.matches(answer, step.entries, worst))

    def named(self, part: Part, answer: Entries) -> Mark | None:
        """The mistake that gives `answer`, from the student's own values or from the key's."""
        steps, consulted = list(self.own.steps), self.own.consulted
        position = steps.index(part.step) if part.step in steps else len(steps)
        names = list(self.replay.possible_mistakes(consulted))
        names.sort(key=lambda name: name not in self.charged)
        bases = (True, False) if self.slipped else (False, True) if self.departed else (False,)
        tried = {part.key}
        for from_own in bases:
            for name in names:
                if consulted.get(name, 0) > position:
                    continue
                step = self.slip(name, from_own).steps.get(part.step)
                if step and (step.judge or step.entries not in tried):
                    tried.add(step.entries)
                    if fits(part, answer, step, self.variant.decimals):
                        return self.charge(part, answer, name, self.exercise.feedback[name])
        return None

    def slip(self, mistake: str, from_own: bool) -> Work:
        if not from_own:
            return self.replay.slipped(mistake, self.variant.parts)
        if mistake not in self.runs:
            self.runs[mistake] = self.replay.run(
                mistake=mistake, handed=self.answers, from_student=True, until=self.last
            )
        return self.runs[mistake]

    def too_few_decimals(self, part: Part, answer: Entries, target: Entries) -> Mark | None:
        decimals = self.variant.decimals
        if decimals_kept(part, answer, target, decimals) is None:
            return None
        asked = "the exact value" if getattr(part.kind, "decimals", None) is None else decimals
        feedback = f"This has too few decimals: the sheet asks for {asked}."
        # So rough a value could be a guess, so it is not excused as a repeat.
        allowed = [0.05 * abs(x) + 1e-9 for x in target if isinstance(x, float)]
        if not all(part.kind.matches(answer, target, allowed)):
            return Mark("mistake", 0.0, feedback, TOO_FEW_DECIMALS)
        return self.charge(part, answer, TOO_FEW_DECIMALS, feedback)

    def charge(self, part: Part, answer: Entries, mistake: str, feedback: str) -> Mark:
        """One slip is charged once: making it again in the same question costs nothing more."""
        share = self.credit.mistake
        if mistake not in self.charged and not share:
            return Mark("mistake", 0.0, feedback, mistake)
        if self.is_effortless(part, answer):
            share = 0.0
        elif mistake in self.charged:
            share = max(share, self.credit.carried)
            feedback += f" This slip is charged once, in part ({self.charged[mistake]})."
        return Mark("mistake", share, feedback, mistake)

    def is_effortless(self, part: Part, answer: Entries) -> bool:
        return guessing.is_effortless(part, answer, self.variant, list(self.earlier.values()))

    def part_credit(self, part: Part, answer: Entries, right: list[bool]) -> float:
        if not self.credit.entries:
            return 0.0
        return guessing.part_credit(part, answer, right, self.variant, list(self.earlier.values()))


def _fault(error: Exception) -> Mark:
    reason = f"The grader failed here ({type(error).__name__}: {str(error)[:200]})."
    return Mark("error", feedback=f"{reason} That is not your fault; it needs marking by hand.")
