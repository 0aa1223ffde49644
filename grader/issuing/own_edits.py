"""Takes in edits to the instructor's own exercises and frames, if the issued variants allow."""

from grader.errors import InputError
from grader.exercise.bank import is_own
from grader.exercise.replay import Replay
from grader.exercise.variants import blamed_on
from grader.issuing.keys import check_keys
from grader.render.question import write_question
from grader.store.own_files import OwnFiles
from grader.store.record import Record

# Wording a question is slow next to solving it, and fails for all variants or for none.
_WORDED = 20


class UnfitEdit(InputError):
    """The edited exercise cannot be run on the variants that students hold."""


def edited_files(record: Record) -> OwnFiles | None:
    """The files beside the quiz file, if they are there and differ from the stored ones."""
    if not record.quiz.own_files or record.settings.get("file") is None:
        return None
    found = OwnFiles.read(record.db, record.quiz, record.quiz_file.parent)
    return found if found and found.version != record.own.version else None


def check_fit(record: Record, edited: OwnFiles) -> None:
    for position, paper in enumerate(record.papers):
        for variant in (v for v in paper.variants() if is_own(v.exercise)):
            try:
                exercise = edited.exercise(variant.exercise)
                with blamed_on(exercise):
                    steps = Replay.of(exercise, variant).run().steps
                asked = {name for name, step in steps.items() if step.asked}
                if asked != {part.step for part in variant.parts}:
                    raise InputError("It asks for other steps than the sheets do.")
                if position < _WORDED:
                    write_question(exercise, variant)
            except InputError as error:
                source = record.quiz_file.parent.resolve()
                reason = str(error).replace(str(edited.folder), str(source)).rstrip(".")
                raise UnfitEdit(
                    f"The edited {variant.exercise} does not fit the question that {paper.student} "
                    f"was issued, so the issued version is kept. {reason}. Undo the edit, and make "
                    "it in a copy under another name."
                ) from None


def adopt_edits(record: Record) -> list[str]:
    """Stores the edited files and returns a notice. Raises UnfitEdit or StaleKey in its place."""
    edited = edited_files(record)
    if edited is None:
        return []
    check_fit(record, edited)
    for paper in record.papers:
        check_keys(edited, paper.student, paper.variants())
    names = ", ".join(edited.differences(record.own)[:10])
    with record.writing():
        record.store_own(edited)
    notice = f"Edited: {names}. Issued keys and sheets stay as they are."
    return [] if record.papers.is_empty() else [notice]
