"""What can be said of a wrong answer that has no name, without giving the key away."""

from grader.answers.kinds import Choices, Entries, Interval, Numeric
from grader.answers.numbers import terminates
from grader.exercise.model import Part

_MOST_NAMED = 6


def describe_wrong(part: Part, answer: Entries, target: Entries, right: list[bool]) -> str:
    kind = part.kind
    if isinstance(kind, Interval):
        same_ends = kind.matches((*answer[:2], target[2]), target, part.tolerance)
        return "Check whether each end belongs to the interval." if all(same_ends) else "Not right."
    if isinstance(kind, Choices) or len(answer) != len(target):
        return "Not right."
    text = "Not right."
    if any(right):
        names = [kind.entry_name(index) for index, good in enumerate(right) if not good]
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        text = f"Check {', '.join(names[:_MOST_NAMED])}{more}."
    if isinstance(kind, Numeric):
        negated = tuple(-x for x in answer if isinstance(x, float))
    elif kind.name.startswith("formula"):
        negated = tuple(f"-({x})" for x in answer)  # type: ignore[misc]
    else:
        return text
    opposite = kind.matches(negated, target, part.tolerance)
    if all(good or flipped for good, flipped in zip(right, opposite, strict=True)):
        return f"{text} Check the sign."
    return text


def decimals_kept(part: Part, answer: Entries, target: Entries, decimals: int) -> int | None:
    """If `answer` is `target` rounded too far, the number of decimals that it keeps."""
    if not isinstance(part.kind, Numeric) or not part.tolerance or len(answer) != len(target):
        return None
    values = [x for x in answer if isinstance(x, float)]
    for kept in range(1, decimals):
        if all(terminates(x, kept) for x in values):
            allowed = [0.5 * 10.0**-kept + tolerance for tolerance in part.tolerance]
            close = any(values) and all(part.kind.matches(answer, target, allowed))
            return kept if close and not all(x == int(x) for x in values) else None
    return None
