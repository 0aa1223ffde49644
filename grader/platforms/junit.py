"""JUnit XML, as GitLab and other CI systems show it: a suite per student, a case per part."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from grader.files.writing import replacing

if TYPE_CHECKING:
    from grader.grading.class_grades import Results
    from grader.intake.check import Checked
    from grader.model.grade import Grade

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Case(NamedTuple):
    """Runs are compared by name, so a name never holds a score."""

    name: str
    outcome: Literal["passed", "failure", "error", "skipped"]
    message: str = ""


Suite = tuple[str, list[Case]]


def write_junit(results: "Results", path: Path) -> None:
    _write(path, _class_suites(results))


def write_check_junit(checked: "Checked", path: Path) -> None:
    cases = []
    for index, (label, line, status, text) in enumerate(checked.readings):
        case = Case(label or (f"line {line}" if line else f"heading {index + 1}"), "passed", text)
        if status != "read":
            case = case._replace(outcome="failure" if status == "unreadable" else "skipped")
        cases.append(case)
    _write(path, [(f"{checked.quiz or 'answers'}.readable", cases)])


def _class_suites(results: "Results") -> Iterator[Suite]:
    for grade in results.grades:
        yield f"{results.quiz.id}.{grade.student.id}", _cases(grade)
    if results.unmatched:
        numbered = enumerate(results.unmatched, 1)
        cases = [Case(f"{n}: {file}", "error", reason) for n, (file, reason) in numbered]
        yield f"{results.quiz.id} unmatched", cases


def _cases(grade: "Grade") -> list[Case]:
    notes = " ".join(grade.notes)
    if grade.status == "missing":
        return [Case("submission", "skipped", "Nothing was submitted.")]
    if grade.status == "unreadable":
        return [Case("submission", "failure", notes)]
    if grade.status == "held":
        return [Case("submission", "error", " ".join(hold.reason for hold in grade.held))]
    cases = []
    for part in grade.parts:
        text = f"{part.score:.4g}/{part.points:.4g} points. {part.comment}"
        case = Case(part.label, "failure" if part.falls_short else "passed", text)
        if part.dropped:
            case = Case(part.label, "skipped", "Dropped for everyone.")
        cases.append(case)
    if grade.penalty or grade.override:
        outcome: Literal["failure", "passed"] = "failure" if grade.percent < 100 else "passed"
        cases.append(Case("total", outcome, f"{grade.score:g}/{grade.max_score:g} points. {notes}"))
    return cases


def _write(path: Path, suites: Iterable[Suite]) -> None:
    with replacing(path) as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<testsuites>\n')
        for name, cases in suites:
            name, counts = _escape(name), Counter(case.outcome for case in cases)
            file.write(
                f'<testsuite name="{name}" tests="{len(cases)}" failures="{counts["failure"]}" '
                f'errors="{counts["error"]}" skipped="{counts["skipped"]}">\n'
            )
            for title, outcome, message in cases:
                # GitLab shows the text; other readers show the attribute.
                text = _escape(message)
                body = f'<{outcome} message="{text}">{text}</{outcome}>'
                if outcome == "passed":
                    body = f"<system-out>{text}</system-out>"
                start = f'<testcase classname="{name}" name="{_escape(title)}" time="0">'
                file.write(f"  {start}{body}</testcase>\n")
            file.write("</testsuite>\n")
        file.write("</testsuites>\n")


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub("", text))
