"""Simulated students, for the demo, self-tests and benchmarks."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.answers.answer_file import part_label
from grader.answers.kinds import Entries, Formulas, Numeric
from grader.answers.numbers import format_number
from grader.exercise.mistakes import is_finite, list_mistakes
from grader.exercise.model import Exercise, Part, Variant
from grader.exercise.replay import Replay
from grader.exercise.work import Rounding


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
        part.step: typed_as(part, reached[part.step], variant.decimals)
        for part in variant.parts
        if part.step in reached and is_finite(reached[part.step])
    }


def typed_as(part: Part, entries: Entries, decimals: int) -> str:
    """`entries` as a student types them. Where the key is exact, they are cut to `decimals`."""
    kind = part.kind
    if isinstance(kind, Numeric) and kind.decimals is None and not part.judged:
        kind = Numeric(kind.shape, decimals, names=kind.names, table=kind.table)
    return kind.write(entries)


def _miscalculated(part: Part, rng: random.Random) -> Entries | None:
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
            slip = slip or _miscalculated(part, rng)
            if slip:
                typed = worked_answers(replay, variant, {part.step: slip})
            else:
                typed[part.step] = ""
        for index, part in enumerate(variant.parts):
            answers[part_label(number, index)] = typed.get(part.step, "")
    return answers
