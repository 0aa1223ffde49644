"""What check and grade report to a GitHub Actions job."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from grader.platforms.annotations import MAX_ANNOTATIONS, annotation, append_summary

if TYPE_CHECKING:
    from grader.grading.class_grades import Results
    from grader.intake.check import Checked

# The level, message, file, line and title of an annotation.
_Finding = tuple[str, str, str, int | None, str]
_LEVELS = {"unreadable": "error", "blank": "warning", "unchecked": "warning"}


def report_check(checked: "Checked", file: str, verdict: str) -> list[str]:
    """Writes the job's summary, and returns the annotations to print."""
    rows = [(r.label, str(r.line or ""), r.status, r.text) for r in checked.readings]
    append_summary(f"How {file} is read", [verdict], ("Part", "Line", "Status", "Reading"), rows)
    return _annotations(
        (_LEVELS[status], text, file, line, label or "Answer file")
        for label, line, status, text in checked.readings
        if status != "read"
    )


def report_grades(results: "Results", verdict: str) -> list[str]:
    """Writes the job's summary, and returns the annotations to print."""
    unmatched = [f"Not marked: {file}: {reason}" for file, reason in results.unmatched]
    lines = [verdict, *results.warnings, *results.errors[:100], *unmatched[:500]]
    rows = (
        (
            grade.student.id,
            grade.status,
            f"{grade.score:g} / {grade.max_score:g}" if grade.status == "graded" else "",
            " ".join([hold.reason for hold in grade.held] + grade.notes),
        )
        for grade in results.grades
    )
    append_summary(results.quiz.title, lines, ("Student", "Status", "Score", "Notes"), rows)
    return _annotations(_findings(results))


def _findings(results: "Results") -> Iterator[_Finding]:
    yield from (("warning", why, file, None, "Not marked") for file, why in results.unmatched)
    for grade in results.grades.marked():
        who, attempt = grade.student.id, grade.attempt
        if grade.status == "unreadable":
            yield "warning", " ".join(grade.notes), "", None, f"{who}: unreadable"
        yield from (("error", hold.reason, "", None, f"{who}: held") for hold in grade.held)
        for part in () if grade.held else grade.parts:
            if attempt and part.falls_short:
                level = "warning" if part.mark.status == "unreadable" else "notice"
                line = attempt.lines.get(part.label)
                title = f"{who} {part.label}: {part.score:.4g}/{part.points:.4g}"
                file = attempt.source if attempt.lines else ""
                yield level, part.comment, file, line, title


def _annotations(findings: Iterable[_Finding]) -> list[str]:
    counts: Counter[str] = Counter()
    lines = []
    for finding in findings:
        counts[finding[0]] += 1
        if counts[finding[0]] <= MAX_ANNOTATIONS:
            lines.append(annotation(*finding))
    return lines
