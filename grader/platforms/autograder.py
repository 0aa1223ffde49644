"""Marks one submission inside Gradescope. run_autograder calls it with /autograder."""

import json
import sys
import traceback
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from grader.answers.answer_file import AnswerFile
from grader.course.adjust import is_released
from grader.course.answer_table import wrong_quiz
from grader.course.check import open_sheet, without_answers
from grader.course.grades import Grade, PartGrade, grade_student
from grader.course.keys import check_keys
from grader.course.record import Attempt, Record
from grader.course.students import Student
from grader.course.submissions import attempt_of
from grader.course.uploads import find_uploads
from grader.errors import InputError

Json = dict[str, Any]
_MAX_PROBLEMS = 10


class _NotMarked(Exception):
    """Why this upload cannot be marked, for the student."""


def results_for(root: Path) -> Json:
    """The contents of results.json. Never raises."""
    earlier: Json = {}
    try:
        metadata = json.loads((root / "submission_metadata.json").read_bytes())
        earlier = _latest_results(metadata)
        with Record(root / "source" / "quiz") as record:
            return _mark(record, root / "submission", metadata, earlier)
    except _NotMarked as reason:
        output = f"This upload was not marked. {reason}"
    except Exception:
        traceback.print_exc()  # Gradescope shows this to staff only
        output = "The grader failed. That is not your fault; tell your instructor."
    kept: Json = {key: earlier[key] for key in ("score", "tests", "extra_data") if key in earlier}
    if "extra_data" in kept:
        output += " Your earlier result stands."
    return {"score": 0, **kept, "output": output, "output_format": "text"}


def _latest_results(metadata: Json) -> Json:
    """Gradescope hands back only the latest results, so they carry every attempt so far."""
    previous = [
        entry for entry in metadata.get("previous_submissions") or [] if entry.get("results")
    ]
    previous.sort(key=lambda entry: datetime.fromisoformat(entry["submission_time"]))
    results: Json = previous[-1]["results"] if previous else {}
    return results if "attempts" in (results.get("extra_data") or {}) else {}


def _mark(record: Record, folder: Path, metadata: Json, earlier: Json) -> Json:
    name, sheet = _answer_file(record, folder)
    student = _student(record, metadata.get("users") or [], sheet.student)
    lines = [f"Marked against the sheet of {student.id}."]
    if sheet.student and student not in record.matching(sheet.student):
        lines.append(f"The file names another student, {sheet.student[:80]}.")

    attempt = attempt_of(sheet, student.id, name)
    attempt.time = datetime.fromisoformat(metadata["created_at"])
    history = msgspec.convert(earlier["extra_data"]["attempts"] if earlier else [], list[Attempt])
    policy = record.quiz.policy
    if policy.attempts and len(history) >= policy.attempts:
        raise _NotMarked(f"You have used all of your attempts ({policy.attempts}).")
    history.append(attempt)
    variants = record.variants(student.id)
    check_keys(record, student.id, variants)
    grade = grade_student(
        record, student, [a for a in history if a.student == student.id], variants
    )

    shown = "full" if is_released(record) else policy.feedback
    latest = grade if grade.attempt is attempt else grade_student(record, student, [attempt])
    lines += attempt.notes + [
        f"{part.label} could not be read. {part.mark.feedback}"
        for part in latest.parts
        if part.mark.status == "unreadable"
    ]
    # Only this upload's lateness is told, since which one counts would hint at hidden scores.
    lines += _remarks(grade, latest.days_late, len(history), policy.counts)
    results: Json = {
        "score": grade.score,
        "output": "\n".join(lines),
        "output_format": "text",
        "extra_data": {"attempts": msgspec.to_builtins(history)},
    }
    # One hidden test hides the total too, so showing only the score means having no tests.
    if shown != "score":
        visibility = "visible" if shown == "full" else "after_published"
        results["tests"] = [_test(part) | {"visibility": visibility} for part in grade.parts]
    return results


def _answer_file(record: Record, folder: Path) -> tuple[str, AnswerFile]:
    sheets, problems = {}, []
    for upload in find_uploads([folder]):
        name, problem = "/".join(upload.parts[1:]), upload.problem
        if not problem:
            try:
                sheet = open_sheet(upload.data, upload.parts[-1])
                problem = wrong_quiz(record, sheet.quiz) or without_answers(sheet)
            except InputError as error:
                problem = str(error)
        if problem:
            problems.append(f"{name}: {problem}")
        else:
            sheets[name] = sheet
    # Notes that were uploaded too may look like answers, but do not name the quiz.
    sheets = {name: sheet for name, sheet in sheets.items() if sheet.quiz} or sheets
    if len(sheets) > 1:
        names = ", ".join(list(sheets)[:_MAX_PROBLEMS])
        raise _NotMarked(f"It has several answer files ({names}). Upload only one.")
    if not sheets:
        raise _NotMarked(
            "\n".join(["Upload your filled-in answers.txt.", *problems[:_MAX_PROBLEMS]])
        )
    [(name, sheet)] = sheets.items()
    if not any(answer.text for answer in sheet.answers.values()):
        raise _NotMarked(f"Every answer in {name} is blank. Save the file and upload it again.")
    return name, sheet


def _student(record: Record, users: list[Json], named: str) -> Student:
    """The uploader. For a group, or an instructor's test run, the file says whose sheet it is."""
    claimed = record.matching(named) if named else []
    members = [member for user in users if (member := _member(record, user))] if users else claimed
    if not members:
        who = ", ".join(str(user.get("email")) for user in users) or named[:80] or "this file"
        raise _NotMarked(f"No sheet was issued for {who}. Ask your instructor to add you.")
    chosen = [member for member in members if member in claimed] or members
    if len({member.id for member in chosen}) > 1:
        raise _NotMarked("Put the ID from the sheet that you answered after “student:”.")
    return chosen[0]


def _member(record: Record, user: Json) -> Student | None:
    email = str(user.get("email") or "")
    # Canvas and Blackboard rosters have logins, but no e-mail addresses.
    for alias in (email, str(user.get("sid") or ""), email.partition("@")[0]):
        if alias and len(found := record.matching(alias)) == 1:
            return found[0]
    return None


def _remarks(grade: Grade, days_late: int, attempts: int, counts: str) -> list[str]:
    lines = []
    if attempts > 1:
        lines.append(f"This is attempt {attempts}. The {counts} one counts.")
    if days_late:
        lines.append(f"Late by {days_late} day{'s' * (days_late != 1)}.")
    if faults := [part.label for part in grade.parts if part.needs_marking]:
        lines.append(f"The grader failed on {', '.join(faults)}. Ask your instructor to mark that.")
    return lines


def _test(part: PartGrade) -> Json:
    verdict = "Dropped." if part.dropped else part.mark.feedback or "Right."
    return {
        "name": f"{part.label} ({part.exercise})",
        "score": round(part.score, 6),
        "max_score": round(part.points, 6),
        "output": f"Your answer: {part.typed[:2000]}\n{verdict}" if part.typed else verdict,
        "output_format": "text",
    }


if __name__ == "__main__":
    home = Path(sys.argv[1])
    (home / "results" / "results.json").write_text(json.dumps(results_for(home)), encoding="ascii")
