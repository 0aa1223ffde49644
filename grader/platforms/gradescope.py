"""The autograder zip for a Gradescope programming assignment."""

from pathlib import Path

from grader.course.parts import full_marks
from grader.course.record import Record
from grader.platforms import bundle


def write_gradescope(record: Record, out: Path) -> list[str]:
    """Returns what the instructor should know."""
    files = {name: bundle.template(name) for name in ("setup.sh", "run_autograder")}
    files["python-version"] = f"{bundle.PYTHON}\n".encode()
    files |= bundle.program(with_exercises=True) | bundle.issued_quiz(record)
    out.write_bytes(bundle.zipped(files))
    points = full_marks(record.quiz, record.first_variants)
    return [
        f"Set the autograder's points to {points:g}. The zip holds the keys.",
        "Export again after adding students, an extension or an override.",
    ]
