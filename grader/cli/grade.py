import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import grader
from grader.cli.terminal import formats_in, progress_line, say, warn

if TYPE_CHECKING:
    from grader.course.grades import Grade
    from grader.course.grading import Results
    from grader.course.regrade import Change

# With more than this many missing, the table counts them in place of listing them.
_MOST_MISSING = 40


@click.command("grade", short_help="Mark answer files, folders, zips, tables and web submissions.")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("submissions", metavar="[SUBMISSION]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write grades.csv and feedback pages here.",
)
@click.option(
    "--format",
    "formats",
    multiple=True,
    metavar="LIST",
    help="Of feedback: any of html,pdf,tex,md, or none.  [default: html]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML.")
@click.option("--github", is_flag=True, help="Annotate files and write the job's summary.")
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Exit with 1 if anyone who submitted has less, or if nobody submitted.",
)
@click.option("--accept-keys", is_flag=True, help="Store today's keys, and list changed scores.")
@click.option("--jobs", type=click.IntRange(0, 256), default=0, metavar="N", help="Processes.")
def command(
    folder: Path,
    submissions: tuple[Path, ...],
    out: Path | None,
    formats: tuple[str, ...],
    as_json: bool,
    junit: Path | None,
    github: bool,
    fail_under: float | None,
    accept_keys: bool,
    jobs: int,
) -> None:
    """Mark each SUBMISSION, and what was submitted on the web, against the quiz issued in DIR.

    A SUBMISSION is an answer file, a folder of them or of cloned repositories, a Canvas or
    Moodle zip, or a table with a row per student. Name them all on every run.

    \b
    Example:
      grader grade hw3 submissions.zip --out results
    """
    from grader.course.files import check_replaceable
    from grader.course.record import check_not_handed_out
    from grader.course.results import json_lines

    if fail_under is not None and math.isnan(fail_under):
        raise click.UsageError("--fail-under takes a number from 0 to 100.")
    forms = formats_in(formats)
    for option, path in (("--out", out), ("--junit", junit)):
        if path:
            check_not_handed_out(path, option)
    if junit:
        check_replaceable(junit, "--junit", ".xml")
    results = grader.grade_class(
        folder, submissions, accept_keys=accept_keys, progress=progress_line("Marked"), jobs=jobs
    )
    changes = {change.student: change for change in results.changes}
    # Before anything else can fail, since accepted keys are stored by now.
    warn(map(_describe, changes.values()), "Changed")
    if out:
        since = grader.write_grades_csv(results, out / "grades.csv")
        since = [change for change in since if change.student not in changes]
        warn(map(_describe, since), "Changed since the last grades.csv")
        results.changes += since
        if forms != []:
            report = progress_line("Wrote feedback for")
            results.errors += grader.write_feedback(
                results, out / "feedback", forms or ["html"], report, jobs
            )
    if junit:
        grader.write_junit(results, junit)
    counts = ", ".join(f"{results.statuses[s]:,} {s}" for s in ("graded", "unreadable", "missing"))
    verdict = f"{results.quiz.id}: {counts}; {len(results.unmatched):,} unmatched."
    if as_json:
        sys.stdout.buffer.writelines(json_lines(results))
        sys.stdout.flush()
    else:
        _print_table(results)
        say(verdict)
    if github:
        from grader.platforms.github import report_grades

        for note in report_grades(results, verdict):
            click.echo(note, err=as_json)
    warn(results.warnings, "Warning")
    if out:
        say(f"Results are in {out}.", err=True)
    if results.errors:
        warn(results.errors[:50], "ERROR")
        count = f"THE GRADER FAILED in {len(results.errors):,} places, so these grades are too low."
        say(f"{count} Mend the exercise, or mark those parts with grader override.", err=True)
    if fail_under is not None and (failure := _failure(results, fail_under)):
        say(failure, err=True)
        raise SystemExit(1)


def _describe(change: "Change") -> str:
    labels = f" ({', '.join(change.labels)})" if change.labels else ""
    return f"{change.student} from {change.before:g} to {change.after:g}{labels}"


def _failure(results: "Results", percent: float) -> str:
    if below := results.below(percent):
        return f"Under {percent:g}% ({len(below):,}): {', '.join(below[:20])}"
    if results.errors:
        return "The scores are not final, so --fail-under fails."
    return "" if results.statuses["graded"] or not percent else "Nobody was graded."


def _print_table(results: "Results") -> None:
    listed = results.statuses["missing"] <= _MOST_MISSING
    alone = results.statuses["graded"] == 1
    rows = [(["Student", "Name", "Status", "Score", "%"], list[str]())]
    for grade in results.grades if listed else results.grades.marked():
        graded = grade.status == "graded"
        score = f"{round(grade.score, 2):g}/{round(grade.max_score, 2):g}" if graded else "-"
        percent = f"{math.floor(grade.percent * 10 + 1e-6) / 10:.1f}" if graded else "-"
        cells = [grade.student.id, grade.student.name[:30], grade.status, score, percent]
        rows.append((cells, _details(grade, alone)))
    widths = [max(len(cells[column]) for cells, _ in rows) for column in range(5)]
    for cells, details in rows:
        columns = zip(cells, "<<<>>", widths, strict=True)
        say("  ".join(f"{cell:{side}{width}}" for cell, side, width in columns))
        for line in details:
            say(f"    {line}")
    for file, reason in results.unmatched:
        say(f"Unmatched: {file}: {reason}")


def _details(grade: "Grade", every_part: bool) -> list[str]:
    parts = [
        f"{part.label:<4} {'dropped' if part.dropped else part.mark.status:<10} "
        f"{round(part.score, 2):g}/{round(part.points, 2):g}  "
        f"{f'{part.mark.mistake}: ' if part.mark.mistake else ''}{part.mark.feedback}".rstrip()
        for part in grade.parts
        if every_part or part.needs_marking
    ]
    return parts + [f"! {note}" for note in grade.notes]
