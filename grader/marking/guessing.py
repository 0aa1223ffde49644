"""Answers that take no work, which earn neither carried marks nor part credit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from grader.answers.kinds import Entries, Numeric
from grader.exercise.givens import numbers_in
from grader.exercise.model import Part, Variant

# A value this many tolerances from 0, 1 or a given flattens later steps just as well.
_NEARLY = 30


def copied_givens(part: Part, variant: Variant) -> Iterator[Entries]:
    """Every given, or piece of one, that has the shape of this part's answer."""
    if isinstance(part.kind, Numeric):
        if not part.kind.shape:
            yield from ((float(number),) for number in numbers_in(variant.givens))
        else:
            yield from _lists_of(list(variant.givens.values()), len(part.key))


def _lists_of(values: list[Any], size: int) -> Iterator[Entries]:
    for value in values:
        if isinstance(value, list | dict):
            numbers = tuple(map(float, numbers_in(value)))
            if len(numbers) == size:
                yield numbers
            elif len(numbers) > size:
                yield from _lists_of(value if isinstance(value, list) else [*value.values()], size)


def is_effortless(
    part: Part, answer: Entries, variant: Variant, earlier: Sequence[Entries]
) -> bool:
    """Whether `answer` is all 0, all ±1, or a copy of a given or of an earlier answer."""
    alike = [entries for entries in earlier if isinstance(part.kind, Numeric)]
    guesses = [*part.kind.guesses(), *copied_givens(part, variant), *alike]
    return any(all(part.kind.matches(answer, guess, part.tolerance)) for guess in guesses)


def flattens_later_steps(part: Part, answer: Entries, variant: Variant) -> bool:
    """Whether a wrong `answer` is of the sort that makes what follows trivial.

    A lone number that equals some given is not: honest slips land on those all the time.
    """
    guesses = part.kind.guesses()
    if isinstance(part.kind, Numeric) and part.kind.shape:
        guesses += copied_givens(part, variant)
        guesses.append(tuple(float(isinstance(x, float) and x > 0.5) for x in answer))
    nearly = [min(_NEARLY * tolerance, 0.005) for tolerance in part.tolerance]
    return any(all(part.kind.matches(answer, guess, nearly)) for guess in guesses)


def part_credit(
    part: Part, answer: Entries, right: list[bool], variant: Variant, earlier: Sequence[Entries]
) -> float:
    """The share of entries that are right, beyond those that the best guess gets for free."""
    if len(right) < 2 or not any(right):
        return 0.0
    repeated = [(value,) * len(right) for value, n in Counter(part.key).most_common(1) if n > 1]
    guesses = [*part.kind.guesses(), *copied_givens(part, variant), *repeated]
    if isinstance(part.kind, Numeric):
        guesses += earlier
    if len(set(answer)) == 1 or answer in guesses:
        return 0.0
    free = max(sum(part.kind.matches(guess, part.key, part.tolerance)) for guess in guesses)
    return max(0, sum(right) - free) / (len(right) - free) if free < len(right) else 0.0
