"""Draws a student's variants."""

import random
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.errors import InputError
from grader.exercise.givens import is_complete
from grader.exercise.model import Exercise, Variant
from grader.exercise.plain import is_plain
from grader.exercise.variants import Request
from grader.forms.questions import make_question, model_question
from grader.forms.shares import with_tidy_shares
from grader.model.quiz import Question
from grader.store.record import Record

# The setting of a quiz whose papers have one shape and tidy points. Older quizzes go on without.
FAIR = "fair"
_MAX_DRAWS = 50


def draw_variants(record: Record, student: str) -> list[Variant]:
    seed, variants = _seed(record, student), list[Variant]()
    is_fair = bool(record.settings.get(FAIR))
    first = record.papers.sample() if is_fair and not record.papers.is_empty() else []
    for index, entry in enumerate(record.quiz.question):
        names = random.Random(f"{seed}/{index}").sample(entry.names, entry.pick)
        for name in names * entry.repeat:
            exercise, slot = record.own.exercise(name), len(variants)
            like = _model(record, exercise, entry, slot, first) if is_fair else None
            variant = make_question(exercise, f"{seed}/{slot}", record.quiz.request(entry), like)
            variants.append(with_tidy_shares(variant, entry.points) if is_fair else variant)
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
        is_fair = bool(record.settings.get(FAIR))
        like = seen[0] if is_fair and request.pinned == entry.givens else None
        for variant in (make_question(exercise, seed, request, like) for seed in seeds):
            if _keys(variant) not in map(_keys, seen):
                fresh = variant
                break
            # Some questions have few answers, such as yes or no. Other givens must then do.
            if is_plain(exercise.id) or variant.givens not in [old.givens for old in seen]:
                fresh = variant
        if fresh is None:
            reason = f"{exercise.id} has no variant that {student} has not had."
            raise InputError(f"{reason} Set a make-up as a quiz of its own.")
        variants.append(with_tidy_shares(fresh, entry.points) if is_fair else fresh)
    return variants


def _model(
    record: Record, exercise: Exercise[Any], entry: Question, slot: int, first: Sequence[Variant]
) -> Variant:
    """What this question is like for everyone: as on the first paper, or else as the seed says."""
    if first and first[slot].exercise == exercise.id:
        return first[slot]
    request = msgspec.json.encode(record.quiz.request(entry))
    return _seeded_model(exercise, _seed(record, f"/model/{slot}"), request)


@lru_cache(maxsize=1024)
def _seeded_model(exercise: Exercise[Any], seed: str, request: bytes) -> Variant:
    return model_question(exercise, seed, msgspec.json.decode(request, type=Request))


def _seed(record: Record, student: str) -> str:
    return f"{record.settings.get('seed')}/{record.quiz.id}/{student}"


def _keys(variant: Variant) -> list[str]:
    return [part.answer for part in variant.parts]
