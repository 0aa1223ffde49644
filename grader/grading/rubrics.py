"""Staff mark a short text by its rubric, once for all who wrote the same."""

import re
from collections.abc import Iterator

from grader.answers.answer_file import question_of
from grader.errors import InputError
from grader.exercise.plain import PlainExercise
from grader.model.events import Override
from grader.model.grade import Hold
from grader.model.student import Student
from grader.paper.texts import paper_behind
from grader.store.record import Record


def choices(record: Record, hold: Hold) -> Iterator[tuple[str, str, str]]:
    """Each one's name, meaning and value."""
    items = _rubric(record, hold.label)
    listed = "; ".join(
        f"{number}. {item} ({round(points, 2):g})"
        for number, (item, points) in enumerate(items.items(), 1)
    )
    yield "all", "It meets the whole rubric", ""
    yield "none", "It meets none of the rubric", ""
    yield "meets", f"It meets these numbers: {listed}", "NUMBERS"


def ruling(record: Record, student: str, hold: Hold, name: str, value: str) -> Override:
    """The student may read its reason before release, so that quotes nothing of the rubric."""
    points = list(_rubric(record, hold.label).values())
    worth = record.quiz.slots[question_of(hold.label) - 1].points
    if name == "points":
        score, reason = _points(value, worth), "Marked by hand."
    else:
        numbers = range(1, len(points) + 1)
        met = {"all": set(numbers), "none": set()}.get(name) or _numbers(value, numbers)
        score = min(sum(points[number - 1] for number in met), worth)
        reason = f"It meets {len(met)} of the {len(points)} items of the rubric"
        reason += f": {', '.join(map(str, sorted(met)))}." if 0 < len(met) < len(points) else "."
    judged = {hold.label: hold.answer}
    decision = Override(student=student, label=hold.label, score=score, judged=judged, out_of=worth)
    decision.paper, decision.reason = hold.paper or 1, reason
    return decision


def likeness(student: Student | None, hold: Hold) -> tuple[str, ...]:
    """Equal for texts that differ only in spacing. Case may matter, as in Q and q."""
    text = " ".join(hold.answer.split())
    return hold.label, text, student.id if student and paper_behind(text) else ""


def _rubric(record: Record, label: str) -> dict[str, float]:
    """Each item's part of the question's points."""
    entry = record.quiz.slots[question_of(label) - 1]
    exercise = record.own.exercise(entry.exercise)
    assert isinstance(exercise, PlainExercise)
    rubric = exercise.plain.rubric
    return {item: entry.points * weight / sum(rubric.values()) for item, weight in rubric.items()}


def _numbers(text: str, known: range) -> set[int]:
    named = set(re.split(r"(?:[\s,;+&]|and)+", text)) - {""}
    if not named <= set(map(str, known)):
        raise InputError(
            f"Give numbers of the rubric, from 1 to {len(known)}, with commas between."
        )
    return set(map(int, named))


def _points(text: str, worth: float) -> float:
    if re.fullmatch(r"\d*[.,]?\d+", text) and (points := float(text.replace(",", "."))) <= worth:
        return points
    raise InputError(f"The points must be a number from 0 to {worth:g}.")
