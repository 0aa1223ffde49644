"""The autograder zip for a Gradescope programming assignment."""

from pathlib import Path

from grader.course.record import Record
from grader.platforms import bundle


def write_gradescope(record: Record, out: Path) -> list[str]:
    """Returns what the instructor should know."""
    files = {name: bundle.template(name) for name in ("setup.sh", "run_autograder")}
    files["python-version"] = f"{bundle.PYTHON}\n".encode()
    files |= bundle.program(with_exercises=True) | bundle.issued_quiz(record)
    out.write_bytes(bundle.zipped(files))
    points = sum(entry.points for entry in record.quiz.slots)
    return [
        f"The quiz has {points:g} points, before any dropped part. The zip holds the keys.",
        "Export again after adding students, an extension or an override.",
    ]
