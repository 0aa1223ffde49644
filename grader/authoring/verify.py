"""The self-test of an exercise: is it marked as it should be, on many variants?"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from grader.answers.wants import describe, described
from grader.authoring.simulate import guessed_answers, miscalculated, worked_answers
from grader.authoring.solve import lone_paper
from grader.errors import InputError
from grader.exercise.bank import load_exercise
from grader.exercise.conventions import PRESETS, resolve_conventions
from grader.exercise.draw import DIFFICULTIES
from grader.exercise.mistakes import Mistakes, list_mistakes
from grader.exercise.model import Exercise, Variant
from grader.exercise.replay import Replay
from grader.exercise.variants import Request, blamed_on, make_variant
from grader.exercise.work import Rounding
from grader.marking.guessing import flattens_later_steps
from grader.marking.marks import Mark
from grader.marking.question import mark_question
from grader.render.formats import FORMATS, write_paper
from grader.render.question import write_question

GUESS_LIMIT = 0.10
_CLASS_SIZE = 300
# Rendering is slow next to marking, and varies less from one variant to the next.
_WRITTEN = 40
# Fewer variants than this say too little of averages and rare mistakes.
_ENOUGH = 20


@dataclass
class Verification:
    """Figures are over the first 300 variants; `distinct` and `commonest` at medium difficulty.

    `guesses` holds each effortless sheet's mean score at its best difficulty, and `classmate`
    that of another variant's key.
    """

    exercise: str
    variants: int = 0
    problems: list[str] = field(default_factory=list)
    distinct: float = 0.0
    commonest: float = 0.0
    guesses: dict[str, float] = field(default_factory=dict)
    classmate: float = 0.0
    mistakes: dict[str, int] = field(default_factory=dict)


def verify(name: str, variants: int = 50) -> Verification:
    """Tries `variants` variants at each difficulty, under each preset that changes anything."""
    exercise = load_exercise(name)
    result = Verification(name)
    for preset, request in _requests(exercise):
        _try_variants(exercise, preset, request, variants, result)
    if variants >= _ENOUGH and not result.problems:
        declared = exercise.mistakes.keys() - exercise.other_conventions.keys()
        for mistake in sorted(declared - result.mistakes.keys()):
            result.problems.append(f"the mistake {mistake} is never told apart")
        for guess, score in result.guesses.items():
            if score >= GUESS_LIMIT + 0.5 / variants**0.5 * (variants < _CLASS_SIZE):
                result.problems.append(f"a sheet of {guess} scores {score:.0%}")
    return result


def _requests(exercise: Exercise[Any]) -> Iterator[tuple[str, Request]]:
    seen = []
    for preset in PRESETS:
        conventions = resolve_conventions(preset)
        relevant = [conventions[name] for name in exercise.conventions]
        if relevant not in seen:
            seen.append(relevant)
            yield from ((preset, Request(level, conventions)) for level in DIFFICULTIES)


def _try_variants(
    exercise: Exercise[Any], preset: str, request: Request, count: int, result: Verification
) -> None:
    scores: defaultdict[str, float] = defaultdict(float)
    questions: list[bytes] = []
    keys: list[dict[str, str]] = []
    size = min(count, _CLASS_SIZE)
    for seed in range(count):
        try:
            with blamed_on(exercise):
                drawn = make_variant(exercise, f"solve/{seed}", request)
                variant = msgspec.msgpack.decode(msgspec.msgpack.encode(drawn), type=Variant)
                replay = Replay.of(exercise, variant)
                listed = list_mistakes(replay, variant.parts)
                problem = next(_marking_problems(replay, variant, listed, seed), None)
                if seed < _WRITTEN:
                    problem = problem or _writing_problem(exercise, variant, seed == 0)
        except InputError as error:
            problem = str(error)
        if problem:
            where = f"--seed {seed} --difficulty {request.difficulty} --preset {preset}"
            result.problems.append(f"{where}: {problem}")
            return
        result.variants += 1
        for mistake in dict.fromkeys(name for named in listed.values() for name in named):
            result.mistakes[mistake] = result.mistakes.get(mistake, 0) + 1
        if seed >= _CLASS_SIZE:
            continue
        for guess, typed in (guessed_answers(variant) | {"classmate": (keys or [{}])[-1]}).items():
            scores[guess] += (
                _score(variant, mark_question(exercise, variant, typed, replay=replay)) / size
            )
        questions.append(msgspec.json.encode(variant.givens))
        keys.append({part.step: part.answer for part in variant.parts})

    classmate = scores.pop("classmate")
    for guess, score in scores.items():
        result.guesses[guess] = max(score, result.guesses.get(guess, 0))
    if request.difficulty == "medium" and not result.distinct:
        result.distinct = len(set(questions)) / size
        result.commonest = max(Counter(map(str, keys)).values()) / size
        result.classmate = classmate


def _score(variant: Variant, marks: list[Mark]) -> float:
    earned = sum(part.weight * mark.share for part, mark in zip(variant.parts, marks, strict=True))
    return earned / sum(part.weight for part in variant.parts)


def _marking_problems(
    replay: Replay, variant: Variant, listed: Mistakes, seed: int
) -> Iterator[str]:
    def lost(typed: Mapping[str, str], who: str, excused: str = "") -> Iterator[str]:
        marks = mark_question(replay.exercise, variant, typed, replay=replay)
        for part, mark in zip(variant.parts, marks, strict=True):
            if part.step != excused and part.step in typed and mark.share < 1:
                yield f"{who} loses {part.step}, typing {typed[part.step]}: {mark.feedback}"

    key = {part.step: part.answer for part in variant.parts}
    yield from lost(key, "the key")
    for rounding in (Rounding.ANSWERS, Rounding.EVERYTHING):
        if (typed := worked_answers(replay, variant, rounding=rounding)) != key:
            yield from lost(typed, "a student who rounds")

    for index, part in enumerate(variant.parts):
        reader = described(describe(part.kind))
        if reader is None or reader.read(key[part.step]) != part.kind.read(key[part.step]):
            yield f"the blank answer file cannot describe {part.step}"
        for mistake, entries in listed[part.step].items():
            text = part.kind.write(entries)
            typed = {p.step: key[p.step] for p in variant.parts[:index]} | {part.step: text}
            mark = mark_question(replay.exercise, variant, typed, replay=replay)[index]
            if mark.mistake != mistake:
                called = mark.mistake or f"{mark.status} ({mark.feedback})"
                yield f"the mistake {mistake} at {part.step}, {text}, is called {called}"

    rng = random.Random(seed)
    part = variant.parts[seed % len(variant.parts)]
    named = [entries for entries in listed[part.step].values() if len(entries) == len(part.key)]
    for slip in (miscalculated(part, rng), rng.choice(named) if named else None):
        # An answer such as 0 forfeits carried marks by design.
        if slip and len(key) > 1 and not flattens_later_steps(part, slip, variant):
            typed = worked_answers(replay, variant, {part.step: slip})
            yield from lost(typed, f"after {part.step} = {typed[part.step]}, a student", part.step)


def _writing_problem(exercise: Exercise[Any], variant: Variant, all_formats: bool) -> str | None:
    question = write_question(exercise, variant)
    for figure in question.figures:
        if collisions := figure.collisions():
            return f"the labels {' and '.join(collisions[0])} collide in a figure"
    for text in question.parts:
        if not text.solution:
            return f"{text.part.step} has no @solution"
    for form in FORMATS if all_formats else ["html"]:
        write_paper(lone_paper(question), "solution", form, "solution")
    return None
