"""Simulated students, for the demo, self-tests and benchmarks."""

import random
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from grader.answers.answer_file import part_label
from grader.answers.kinds import Entries, Formulas, Numeric
from grader.answers.numbers import format_number
from grader.exercise.givens import numbers_in
from grader.exercise.mistakes import is_finite, list_mistakes
from grader.exercise.model import Exercise, Part, Variant
from grader.exercise.replay import Replay
from grader.exercise.work import Rounding
from grader.marking.guessing import copied_givens


def worked_answers(
    replay: Replay,
    variant: Variant,
    slipped: Mapping[str, Entries] | None = None,
    rounding: Rounding = Rounding.ANSWERS,
) -> dict[str, str]:
    """What a student types, by step, who reaches `slipped` and otherwise works correctly."""
    slipped = slipped or {}
    steps = replay.run(handed=slipped, from_student=True, rounding=rounding).steps
    reached = {name: step.entries for name, step in steps.items()} | {**slipped}
    return {
        part.step: _write(part, reached[part.step], variant.decimals)
        for part in variant.parts
        if part.step in reached and is_finite(reached[part.step])
    }


def _write(part: Part, entries: Entries, decimals: int) -> str:
    kind = part.kind
    if isinstance(kind, Numeric) and kind.decimals is None and not part.judged:
        kind = Numeric(kind.shape, decimals, names=kind.names, table=kind.table)
    return kind.write(entries)


def miscalculated(part: Part, rng: random.Random) -> Entries | None:
    """The key with one entry off, as after a slip of the finger."""
    if part.judged or not isinstance(part.kind, Numeric | Formulas):
        return None
    index = rng.randrange(len(part.key))
    value = part.key[index]
    if isinstance(value, float) and isinstance(part.kind, Numeric):
        whole = part.kind.decimals is None and value == round(value)
        off = rng.choice((2, 3, 7)) if whole else rng.choice((0.03, 0.07, 0.2))
        value = float(format_number(value + off + 4 * max(part.tolerance, default=0), 4))
    else:
        value = f"3*({value}) + 1"
    return (*part.key[:index], value, *part.key[index + 1 :])


def guessed_answers(variant: Variant) -> dict[str, dict[str, str]]:
    """Sheets filled in with no work, by the name of the guess. Only numeric parts are filled."""
    sheets: dict[str, dict[str, str]] = {"zeros": {}, "ones": {}, "givens": {}}
    numbers = [float(number) for number in numbers_in(variant.givens)] or [0.0]
    for part in variant.parts:
        if isinstance(part.kind, Numeric):
            zeros, ones, _ = part.kind.guesses()
            copy = next(copied_givens(part, variant), tuple(islice(cycle(numbers), len(zeros))))
            for sheet, entries in zip(sheets.values(), (zeros, ones, copy), strict=True):
                sheet[part.step] = part.kind.write(entries)
    return sheets


def simulated_answers(
    load: Callable[[str], Exercise[Any]],
    variants: Sequence[Variant],
    rng: random.Random,
    skill: float = 0.6,
) -> dict[str, str]:
    """One student's answers by label. `skill` is their chance of getting a question right."""
    answers = {}
    for number, variant in enumerate(variants):
        typed = {part.step: part.answer for part in variant.parts}
        if rng.random() > skill:
            replay = Replay.of(load(variant.exercise), variant)
            part = rng.choice(variant.parts)
            named = list(list_mistakes(replay, variant.parts)[part.step].values())
            # Classes favour some mistakes over others.
            weights = [0.5**rank for rank in range(len(named))]
            slip = rng.choices(named, weights)[0] if named and rng.random() < 0.75 else None
            slip = slip or miscalculated(part, rng)
            if slip:
                typed = worked_answers(replay, variant, {part.step: slip})
            else:
                typed[part.step] = ""
        for index, part in enumerate(variant.parts):
            answers[part_label(number, index)] = typed.get(part.step, "")
    return answers
