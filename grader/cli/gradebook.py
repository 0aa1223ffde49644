"""grader gradebook"""

from pathlib import Path

import click

from grader.cli.terminal import progress_line, say, warn

_PATH = click.Path(path_type=Path)


@click.command("gradebook")
@click.argument("folder", metavar="DIR", type=_PATH)
@click.argument("submissions", metavar="[SUBMISSION]...", nargs=-1, type=_PATH)
@click.option(
    "--platform",
    required=True,
    type=click.Choice(["canvas", "moodle", "gradescope", "blackboard", "brightspace"], False),
)
@click.option("--template", type=_PATH, help="Your gradebook or worksheet, as downloaded.")
@click.option("--column", help="The assignment's name there. Default: the quiz's title or ID.")
@click.option("--zero-missing", is_flag=True, help="Give 0 to students who submitted nothing.")
@click.option("--out", required=True, type=_PATH, help="The CSV file to upload.")
def command(
    folder: Path,
    submissions: tuple[Path, ...],
    platform: str,
    template: Path | None,
    column: str | None,
    zero_missing: bool,
    out: Path,
) -> None:
    """Mark the class and write a file for your platform's gradebook.

    \b
    Example:
      grader gradebook hw3 submissions.zip --platform canvas --template grades.csv --out upload.csv
    """
    from grader import grade_class, write_gradebook
    from grader.course.record import Record
    from grader.platforms.destination import check_destination

    notes: list[str] = []
    with Record(folder) as record:
        check_destination(record, out, inputs=[*submissions, template])
        results = grade_class(folder, submissions, progress=progress_line("Marked"), jobs=0)
        data = write_gradebook(
            record, results.grades, platform, template, column, zero_missing, notes.append
        )
    warn([f"{file}: {reason}" for file, reason in results.unmatched], "Unmatched")
    warn(results.warnings + notes, "Warning")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(data)
    say(f"Wrote {out}")
