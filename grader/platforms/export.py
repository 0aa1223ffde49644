"""Exports an issued quiz to a platform."""

from pathlib import Path
from tempfile import TemporaryDirectory

from grader.course.record import Record
from grader.errors import InputError, suggest
from grader.platforms.canvas import write_canvas
from grader.platforms.ci import write_ci
from grader.platforms.destination import check_destination
from grader.platforms.gradescope import write_gradescope
from grader.platforms.moodle import write_moodle

TARGETS = ("moodle", "canvas", "gradescope", "ci")


def export(
    folder: Path, target: str, out: Path, variants: int | None = None, jobs: int = 1
) -> list[str]:
    """Writes `out` and returns notes for the instructor, which name every part left out.

    `variants` limits how many of each question go to Moodle or Canvas. `jobs=0` writes a large
    Moodle file on every core.
    """
    if target not in TARGETS:
        raise InputError(f"There is no export to {target}; {suggest(target, TARGETS)}")
    if variants and target in ("gradescope", "ci"):
        raise InputError(f"An export to {target} holds every student. Leave out --variants.")
    with Record(folder) as record:
        check_destination(record, out, is_folder=target == "ci")
        if target == "ci":
            return write_ci(record, out)
        # A failure leaves neither half a file nor a spoilt earlier one.
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out.parent) as scratch:
            draft = Path(scratch, out.name)
            if target == "gradescope":
                notes = write_gradescope(record, draft)
            elif target == "moodle":
                notes = write_moodle(record, draft, variants, jobs)
            else:
                notes = write_canvas(record, draft, variants)
            draft.replace(out)
        return notes
