"""Draws a student's variants."""

import random
from collections.abc import Container

from msgspec.structs import replace

from grader.errors import InputError
from grader.exercise.givens import is_complete
from grader.exercise.model import Variant
from grader.exercise.plain import is_plain
from grader.exercise.variants import make_variant
from grader.store.record import Record

_MAX_DRAWS = 50


def draw_variants(record: Record, student: str) -> list[Variant]:
    seed, variants = _seed(record, student), list[Variant]()
    for index, entry in enumerate(record.quiz.question):
        names = random.Random(f"{seed}/{index}").sample(entry.names, entry.pick)
        request = record.quiz.request(entry)
        for name in names * entry.repeat:
            exercise = record.own.exercise(name)
            variants.append(make_variant(exercise, f"{seed}/{len(variants)}", request))
    return variants


def draw_again(record: Record, student: str, kept: Container[int] = ()) -> list[Variant]:
    """The same exercises as on the student's earlier papers, with other keys outside `kept`.

    A question that the quiz pins whole has only one key, so its givens are drawn instead. A
    plain question has no others: it is asked again, with its options in another order.
    """
    latest = record.papers.of(student).number
    earlier = [record.papers.variants(student, number + 1) for number in range(latest)]
    variants = []
    for index, (entry, *seen) in enumerate(zip(record.quiz.slots, *earlier, strict=True)):
        if index + 1 in kept:
            variants.append(seen[-1])
            continue
        exercise, request = record.own.exercise(seen[0].exercise), record.quiz.request(entry)
        if is_complete(exercise.givens, request.pinned):
            request = replace(request, pinned={})
        seeds = (f"{_seed(record, student)}/paper {latest}/{index}/{n}" for n in range(_MAX_DRAWS))
        fresh = None
        for variant in (make_variant(exercise, seed, request) for seed in seeds):
            if _keys(variant) not in map(_keys, seen):
                fresh = variant
                break
            # Some questions have few answers, such as yes or no. Other givens must then do.
            if is_plain(exercise.id) or variant.givens not in [old.givens for old in seen]:
                fresh = variant
        if fresh is None:
            reason = f"{exercise.id} has no variant that {student} has not had."
            raise InputError(f"{reason} Set a make-up as a quiz of its own.")
        variants.append(fresh)
    return variants


def _seed(record: Record, student: str) -> str:
    return f"{record.settings.get('seed')}/{record.quiz.id}/{student}"


def _keys(variant: Variant) -> list[str]:
    return [part.answer for part in variant.parts]
