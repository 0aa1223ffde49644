"""Writes grades in the layout that a platform imports."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from grader.answers.numbers import format_number
from grader.errors import InputError, suggest
from grader.files.writing import spreadsheet_text
from grader.model.grade import Grade
from grader.model.student import Student
from grader.platforms.download import Download, read_download
from grader.store.record import Record

PLATFORMS = ("canvas", "moodle", "gradescope", "blackboard", "brightspace")
Warn = Callable[[str], None]

# Each platform's identity columns, and the identifiers by which it finds a student.
_LAYOUTS = {
    "canvas": (
        {
            "Student": "name",
            "ID": "canvas",
            "SIS User ID": "number",
            "SIS Login ID": "login",
            "Section": "",
        },
        ("canvas", "number", "login"),
    ),
    "moodle": (
        {"ID number": "number", "Username": "login", "Email address": "email"},
        ("number", "login", "email"),
    ),
    "gradescope": ({"Name": "name", "SID": "number", "Email": "email"}, ("number", "email")),
    "blackboard": ({"Username": "login", "Student ID": "number"}, ("login",)),
    "brightspace": ({"OrgDefinedId": "number", "Username": "login"}, ("number", "login")),
}
_EXCUSED = re.compile(r"EX|N/A|Excused|Exempt(?:ed)?", re.IGNORECASE)
_CANVAS_TOTAL = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade)")


class _Score(NamedTuple):
    student: Student
    points: float
    most: float


def write_gradebook(
    record: Record,
    grades: Iterable[Grade],
    platform: str,
    template: Path | None = None,
    column: str | None = None,
    zero_missing: bool = False,
    warn: Warn = warnings.warn,
) -> bytes:
    """A CSV file that holds only this quiz's column, and only students who have a mark.

    `template` is the instructor's download from the platform. `warn` hears of everyone left out,
    by default as Python warnings.
    """
    if platform not in PLATFORMS:
        raise InputError(f"There is no platform {platform}; {suggest(platform, PLATFORMS)}")
    names = [column] if column else [record.quiz.title, record.quiz.id]
    download = read_download(template, platform, names) if template else None
    scores = _scores(grades, zero_missing, warn)
    if download:
        rows = _filled(download, scores, record.people.all(), warn)
    else:
        rows = _from_roster(platform, names[0], scores, warn)
    if platform == "canvas" and _CANVAS_TOTAL.search(rows[0][-1]):
        raise InputError(f"Canvas ignores a column named “{rows[0][-1]}”. Give another --column.")
    if platform == "brightspace":
        rows = [[*rows[0], "End-of-Line Indicator"], *([*row, "#"] for row in rows[1:])]
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if platform in ("moodle", "blackboard") else "utf-8")


def _scores(grades: Iterable[Grade], zero_missing: bool, warn: Warn) -> dict[str, _Score]:
    scores = {}
    left_out: dict[str, list[str]] = {}
    for grade in grades:
        student = grade.student
        if grade.status == "held":
            reason = "they are held for review"
        elif grade.status == "graded":
            reason = ""
        elif student.dropped:
            continue
        elif grade.status == "unreadable":
            reason = "their submission is unreadable"
        elif grade.standing and grade.standing.extended:
            reason = "their extension is still running"
        else:
            reason = "" if zero_missing else "they submitted nothing (--zero-missing gives them 0)"
        if reason:
            left_out.setdefault(reason, []).append(student.id)
        else:
            scores[student.id] = _Score(student, grade.score or 0.0, grade.max_score)
    for reason, students in left_out.items():
        _report(warn, reason, students)
    return scores


def _filled(
    download: Download, scores: dict[str, _Score], students: list[Student], warn: Warn
) -> list[list[str]]:
    rows, placed, scaled = [download.header, *download.preamble], set(), set()
    excused = []
    for student, cells, most in download.rows_of(students):
        if student.id in scores and _EXCUSED.fullmatch(cells[download.column]):
            excused.append(student.id)
            placed.add(student.id)
        elif score := scores.get(student.id):
            points = score.points
            if most and score.most and abs(most - score.most) > 1e-6:
                points *= most / score.most
                scaled.add(
                    f"Scores are scaled from {score.most:g} to the column's {most:g} points."
                )
            cells[download.column] = format_number(points, 2)
            rows.append(cells)
            placed.add(student.id)
    for message in sorted(scaled):
        warn(message)
    _report(warn, "the platform has them as excused or not assigned", excused)
    _report(warn, f"{download.path} has no row for them", [s for s in scores if s not in placed])
    return rows


def _from_roster(
    platform: str, title: str, scores: dict[str, _Score], warn: Warn
) -> list[list[str]]:
    columns, keys = _LAYOUTS[platform]
    if platform == "brightspace" and " Points Grade" not in title:
        title += " Points Grade"
    if platform == "blackboard" and "|" not in title:
        warn("Blackboard will make a new text column. To fill a column of points, give --template.")
    rows, unknown = [[*columns, title]], []
    if platform == "canvas" and scores:
        most = max(score.most for score in scores.values())
        rows.append(["    Points Possible", "", "", "", "", format_number(most, 2)])
    for student, points, _ in scores.values():
        known = {"name": student.name, **student.identifiers}
        if student.id not in student.identifiers.values():
            # A plain ID does not say what it is, so it goes by its looks.
            looks = "email" if "@" in student.id else "number" if student.id.isdigit() else "login"
            known.setdefault(looks if looks in keys or looks == "email" else keys[0], student.id)
        if known.keys().isdisjoint(keys):
            unknown.append(student.id)
        else:
            rows.append([*(known.get(k, "") for k in columns.values()), format_number(points, 2)])
    reason = f"the roster gave no {' or '.join(keys)} for them; give --template"
    if unknown and len(unknown) == len(scores):
        raise InputError(f"{platform.title()} would find no student, as {reason}.")
    _report(warn, reason, unknown)
    return rows


def _report(warn: Warn, reason: str, students: list[str]) -> None:
    if students:
        more = f" and {len(students) - 50:,} more" if len(students) > 50 else ""
        warn(f"Left out, as {reason}: {', '.join(students[:50])}{more}")


def _inert(cell: str) -> str:
    """Moodle's worksheet has a lone - for no date, and wants it back."""
    return cell if cell == "-" else spreadsheet_text(cell)
