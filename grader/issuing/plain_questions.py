"""The plain questions of a quiz file: reading them, and what may change once they are issued."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
import numpy as np

from grader.answers.formula import Formula
from grader.errors import InputError, suggest
from grader.exercise.givens import MAX_GIVEN_MAGNITUDE
from grader.exercise.model import Variant
from grader.exercise.plain import Plain, PlainExercise, is_plain, plain_name
from grader.issuing.toml_file import TomlFile
from grader.render.markup import HTML
from grader.render.plain import image_paths
from grader.render.question import write_question

SETTINGS = Plain.__struct_fields__
_SHARED = ("points", "decimals", "plain_numbers", "credit")
# What TOML makes of \beta, \frac, \rho, \theta or \nabla in double quotes.
_LOST_BACKSLASH = re.compile(
    r"[\x00-\x08\x0b-\x1f]|\t(?:heta|imes|anh|ext|au|op|ilde|frac|o\b)|\n(?:abla|eq\b|u\b)"
)


def take_plain(file: TomlFile) -> dict[str, Plain]:
    """By name. Each one's table in `file.values` then names it as its exercise."""
    found, tables = {}, file.values.get("question")
    for index, table in enumerate(tables if isinstance(tables, list) else ()):
        if not isinstance(table, dict):
            continue
        place = ("question", index)
        if is_plain(str(table.get("exercise"))):
            raise file.error("Type the question here, with text and answer.", [*place, "exercise"])
        if table.keys().isdisjoint(SETTINGS):
            continue
        for name in [name for name in table if name not in (*SETTINGS, *_SHARED)]:
            if name in ("exercise", "pool") and "text" not in table:
                break  # a stray setting, which the quiz's own check names
            remedy = suggest(name, [*SETTINGS, *_SHARED])
            raise file.error(
                f"A question with its own text has no {name}; {remedy}", [*place, name]
            )
        else:
            typed = {name: table.pop(name) for name in SETTINGS if name in table}
            plain = found[plain_name(index)] = file.convert(typed, Plain, place)
            for name, problem in _problems(plain, table.get("decimals")):
                raise file.error(problem, [*place, name] if name in typed else place)
            table["exercise"] = plain_name(index)
            table.setdefault("points", sum(plain.rubric.values()) or 1)
    return found


def _problems(plain: Plain, decimals: Any) -> Iterator[tuple[str, str]]:
    """Each with its setting. A check relies on those before it, so take only the first."""
    if not plain.text.strip():
        yield "text", 'Give the question its text = "...".'
    prose = {"text": [plain.text], "solution": [plain.solution], "rubric": [*plain.rubric]}
    for name, texts in (prose | {"options": [*map(str, plain.options)]}).items():
        if any(map(_LOST_BACKSLASH.search, texts)):
            yield name, "Double quotes swallowed a backslash. Put LaTeX in 'single quotes'."
    if [plain.answer is not None, bool(plain.formula), bool(plain.rubric)].count(True) != 1:
        yield "", "A question with its own text needs just one of answer, formula and rubric."
    if plain.options and plain.answer is None:
        yield "options", "With options, give the right one as answer."
    if plain.variables and not plain.formula:
        yield "variables", 'These belong to a formula = "...".'
    if plain.options:
        yield from _option_problems(plain)
    elif plain.formula:
        try:
            Formula(plain.formula, plain.domains)
        except ValueError as error:
            yield "formula", f'{error} List its names, as in variables = ["x", "y"].'
    elif not plain.rubric:
        yield from _number_problems(plain, decimals)


def _option_problems(plain: Plain) -> Iterator[tuple[str, str]]:
    texts = plain.texts
    if len(texts) < 2 or len(set(texts)) < len(texts) or not all(texts):
        yield "options", "Give two or more options, all different and none empty."
    for text in plain.right:
        if text not in texts:
            remedy = suggest(text, texts)
            yield "answer", f"The answer {text[:80]} is not the text of an option; {remedy}"


def _number_problems(plain: Plain, decimals: Any) -> Iterator[tuple[str, str]]:
    cells = np.array(plain.answer, dtype=object)
    if cells.ndim > 2 or not cells.size or any(type(x) not in (int, float) for x in cells.flat):
        yield (
            "answer",
            "The answer must be a number, a list of numbers or a list of equal rows, without "
            "quotes. For words give options or a rubric, and for an expression a formula.",
        )
    if not all(abs(x) <= MAX_GIVEN_MAGNITUDE and math.isfinite(x) for x in cells.flat):
        yield "answer", f"The answer must be finite and at most {MAX_GIVEN_MAGNITUDE:g} in size."
    places = decimals if type(decimals) is int and 0 <= decimals <= 9 else plain.decimals
    if any(0 < abs(x) <= 0.5 * 10.0**-places for x in plain.numbers):
        yield "answer", f"To {places} decimals this is 0. Ask for more decimals, or other units."


def check_wording(exercise: PlainExercise, variant: Variant) -> None:
    """Refuses maths that cannot be typeset, and an image that cannot be read."""
    question = write_question(exercise, variant)
    try:
        for text in (question.parts[0].prompt, question.parts[0].solution):
            HTML.prose(text, question.figures)
    except InputError as error:  # the fault is in the quiz file, and in no exercise's
        raise InputError(str(error)) from None


def as_files(questions: Mapping[str, Plain]) -> tuple[dict[str, bytes], list[str]]:
    """What the record keeps of them: a file each, and the images at these paths."""
    files = {f"{name}.json": msgspec.json.encode(plain) for name, plain in questions.items()}
    return files, [path for plain in questions.values() for path in image_paths(plain)]


def misfit(old: Plain, new: Plain, others: list[Plain]) -> str:
    """Why answers to the issued question could not be marked as answers to the edited one."""
    if _shape(old) != _shape(new):
        return "It asks for another kind of answer, or has other variables or more or fewer options"
    if _wording(new) != _wording(old) and _wording(new) in map(_wording, others):
        return "It has changed places with another question"
    pairs = zip(old.texts, new.texts, strict=True)
    if any(before != after and after in old.texts for before, after in pairs):
        return "Its options have changed places"
    return ""


def _wording(plain: Plain) -> tuple[str, list[str]]:
    return plain.text, plain.texts


def _shape(plain: Plain) -> object:
    if plain.options:
        return len(plain.options), isinstance(plain.answer, list)
    return bool(plain.rubric), bool(plain.formula), plain.domains, np.shape(plain.answer)
