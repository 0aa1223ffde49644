"""Answers that take no work: 0, 1, or a copy of a given or of an earlier answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from grader.answers.kinds import Choice, Entries, Numeric
from grader.exercise.givens import numbers_in
from grader.exercise.model import Part, Variant

# A value is well clear of a guess when it lies this many tolerances away.
_CLEARANCE = 5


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


def _guesses(part: Part, variant: Variant, earlier: Sequence[Entries]) -> list[Entries]:
    copies = [*copied_givens(part, variant), *earlier] if isinstance(part.kind, Numeric) else []
    alike = [entries for entries in copies if len(entries) == len(part.key)]
    return list(dict.fromkeys([*part.kind.guesses(), *alike]))


def is_effortless(
    part: Part, answer: Entries, variant: Variant, earlier: Sequence[Entries]
) -> bool:
    """Whether `answer` would be marked right if the key were a guess."""
    guesses = _guesses(part, variant, earlier)
    return any(all(part.kind.matches(answer, guess, part.tolerance)) for guess in guesses)


def is_trivial(part: Part, entries: Entries, variant: Variant, earlier: Sequence[Entries]) -> bool:
    """Whether `entries` are hardly more than a guess, so that reaching them shows no work."""
    if isinstance(part.kind, Choice):  # most options tie, so almost any would do
        return isinstance(tied := entries[0], tuple) and 2 * len(tied) > len(part.kind.options)
    least = 0.5 * 10.0**-variant.decimals
    nearly = [_CLEARANCE * max(tolerance, least) for tolerance in part.tolerance]
    guesses = _guesses(part, variant, earlier)
    if not isinstance(part.kind, Numeric):
        return any(all(part.kind.matches(guess, entries, nearly)) for guess in guesses)
    if len(entries) != len(part.key):
        return False
    if len(entries) > 1 and all(part.kind.matches(entries[:1] * len(entries), entries, nearly)):
        return True  # one value repeated
    # Each entry may come from another guess, as in 0, 1, 0.
    close = [part.kind.matches(guess, entries, nearly) for guess in guesses]
    return all(map(any, zip(*close, strict=True)))


def part_credit(
    part: Part,
    answer: Entries,
    right: list[bool],
    target: Entries,
    variant: Variant,
    earlier: Sequence[Entries],
) -> float:
    """The share of entries that are right, beyond those that the best guess gets for free."""
    if len(right) < 2 or not any(right):
        return 0.0
    repeated = [(value,) * len(right) for value, n in Counter(target).most_common(1) if n > 1]
    guesses = [*_guesses(part, variant, earlier), *repeated]
    if len(set(answer)) == 1 or answer in guesses:
        return 0.0
    free = max(sum(part.kind.matches(guess, target, part.tolerance)) for guess in guesses)
    return max(0, sum(right) - free) / (len(right) - free) if free < len(right) else 0.0
