"""Variants and keys, for the instructor."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.answers.kinds import Choice, Choices, Entries, Kind
from grader.exercise.mistakes import list_mistakes
from grader.exercise.replay import Replay
from grader.exercise.variants import blamed_on
from grader.model.parts import labelled_parts
from grader.model.student import Student
from grader.store.record import Record


def show(
    folder: Path, student: str | None = None, quiz: str | None = None
) -> Iterator[dict[str, Any]]:
    """What `grader show --json` lists, a student at a time."""
    with Record(folder, quiz) as record:
        for who in record.students() if student is None else [record.people.find(student)]:
            yield _describe(record, who)


def _describe(record: Record, student: Student) -> dict[str, Any]:
    paper = record.papers.of(student.id)
    variants = paper.variants()
    mistakes: list[dict[str, Entries]] = []
    for variant in variants:
        exercise = record.own.exercise(variant.exercise)
        with blamed_on(exercise):
            mistakes += list_mistakes(Replay.of(exercise, variant), variant.parts).values()
    labelled = labelled_parts(record.quiz, variants)
    return {
        "id": student.id,
        "name": student.name,
        "link": record.links.of("s", student.id),
        "paper": paper.number,
        "folder": student.folder,
        "dropped": student.dropped,
        "questions": [{"exercise": v.exercise, "givens": v.givens} for v in variants],
        "parts": [
            {
                "label": label,
                "exercise": variant.exercise,
                "step": part.step,
                "kind": part.kind.name,
                "points": 0 if record.quiz.policy.drops(label) else points,
                "answer": part.answer,
                "mistakes": {name: part.kind.write(entries) for name, entries in slips.items()},
                **_options(part.kind),
            }
            for (label, variant, part, points), slips in zip(labelled, mistakes, strict=True)
        ],
    }


def _options(kind: Kind) -> dict[str, list[str]]:
    if not isinstance(kind, Choice | Choices):
        return {}
    return {"options": list(kind.wordings[0] if kind.wordings else kind.captions)}
