"""What explains an answer that is not the key. `RULES`, at the foot, gives their order."""

from grader.answers.kinds import Entries
from grader.exercise.mistakes import fits
from grader.exercise.model import Part
from grader.marking import rounding
from grader.marking.diagnosis import describe_wrong
from grader.marking.small_slips import could_be_small_slip
from grader.marking.unasked import shares_a_slip
from grader.marking.working import Finding, Working

TOO_FEW_DECIMALS = "too-few-decimals"

_CARRIED = "Right, given your earlier answers."
_SAME_SLIP = "Right, given the slip that an earlier answer shows. That is charged once."
HEDGE = "This may be just a small slip. It also fits a common mistake, so check whether this holds:"


def explain(working: Working, part: Part, answer: Entries) -> Finding:
    for rule in RULES:
        if finding := rule(working, part, answer):
            return finding
    advice = describe_wrong(working, part, answer)
    return Finding(part, answer, "wrong", advice)


def design(working: Working, part: Part, answer: Entries) -> Finding | None:
    """Where many answers are right, the exercise's judge tries this one out."""
    if not part.judged:
        return None
    step = working.run().steps.get(part.step)
    if step is None or step.judge is None:
        return Finding(part, answer, "wrong", "This cannot be tried out on your earlier answers.")
    flaw = step.judge(step.value_of(answer))
    if flaw is None:
        return Finding(part, answer, "correct")
    finding = named_mistake(working, part, answer) or Finding(part, answer, "wrong")
    finding.feedback = f"{flaw} {finding.feedback}".strip()
    return finding


def follows(working: Working, part: Part, answer: Entries) -> Finding | None:
    """Every entry is right, by the key or by the student's own earlier answers."""
    return _followed(working, part, answer) if all(working.fitting(part)) else None


def named_mistake(working: Working, part: Part, answer: Entries) -> Finding | None:
    """A mistake that the exercise names, made on the student's own values or on the key's."""
    own = working.run()
    position = [*own.steps, part.step].index(part.step)
    names = [
        name
        for name in working.replay.possible_mistakes(own.consulted)
        if own.consulted.get(name, 0) <= position
    ]
    names.sort(key=lambda name: not working.charged_for(name))
    # Most sheets have one slip, so the first is replayed no further than its own part.
    parts = working.variant.parts
    if not working.slips:
        parts = parts[: parts.index(part) + 1]
    tried = {part.key}
    for from_own in _bases(working, part):
        for name in names:
            if from_own:
                step = working.run(mistake=name, until=parts[-1].step).steps.get(part.step)
            else:
                step = working.replay.slipped(name, parts).steps.get(part.step)
            if step and (step.judge or step.entries not in tried):
                tried.add(step.entries)
                if fits(part, answer, step, working.variant.decimals):
                    return _named(working, part, answer, name)
    return None


def rounded_on_the_way(working: Working, part: Part, answer: Entries) -> Finding | None:
    """A near miss that comes of rounding some values to the decimals asked for, and not others."""
    if rounding.explains(working, part, answer, working.variant.decimals):
        return _followed(working, part, answer)
    return None


def too_few_decimals(working: Working, part: Part, answer: Entries) -> Finding | None:
    """Right work, kept to fewer decimals than the sheet asks for."""
    first = working.charged_for(TOO_FEW_DECIMALS)
    if not rounding.is_rounded_too_far(working, part, answer, first.answer if first else None):
        return None
    exact = getattr(part.kind, "decimals", None) is None
    asked = "the exact value" if exact else working.variant.decimals
    feedback = f"This has too few decimals: the sheet asks for {asked}."
    charged_in = first.part if first else None
    return Finding(part, answer, "mistake", feedback, TOO_FEW_DECIMALS, charged_in)


def same_unasked_slip(working: Working, part: Part, answer: Entries) -> Finding | None:
    """One wrong value that the sheet does not ask for gives both this and an earlier answer."""
    if any(shares_a_slip(working, part, answer, earlier) for earlier in working.slips):
        return Finding(part, answer, "carried", _SAME_SLIP)
    return None


def repeated_error(working: Working, part: Part, answer: Entries) -> Finding | None:
    """An earlier answer's error, made again where the exercise has working of the same form."""
    for place in working.run().repeatable if working.slips else ():
        step = working.posed(part, repeat=place)
        if step and fits(part, answer, step, working.variant.decimals):
            return Finding(part, answer, "carried", _SAME_SLIP)
    return None


def _followed(working: Working, part: Part, answer: Entries) -> Finding:
    """With no slip before it, an answer that follows differs from the key only by rounding."""
    if working.slips:
        return Finding(part, answer, "carried", _CARRIED)
    return Finding(part, answer, "correct")


def _bases(working: Working, part: Part) -> tuple[bool, ...]:
    """Whether to make each mistake on the student's own values or the key's, likeliest first."""
    if working.slips:
        return True, False
    earlier = working.variant.parts[: working.variant.parts.index(part)]
    as_the_key = all(working.answers.get(other.step) == other.key for other in earlier)
    return (False,) if as_the_key else (False, True)


def _named(working: Working, part: Part, answer: Entries, name: str) -> Finding:
    feedback = working.exercise.feedback[name]
    if first := working.charged_for(name):
        return Finding(part, answer, "mistake", feedback, name, first.part)
    doubtful = not part.judged and could_be_small_slip(part, answer, working.target(part))
    feedback = f"{HEDGE} “{feedback}”" if doubtful else feedback
    return Finding(part, answer, "mistake", feedback, name, doubtful=doubtful)


# Right work comes before the mistakes, and what is sure before what is inferred.
RULES = (
    design,
    follows,
    named_mistake,
    rounded_on_the_way,
    too_few_decimals,
    same_unasked_slip,
    repeated_error,
)
