"""grader gradebook"""

from pathlib import Path

import click

from grader.cli import options
from grader.cli.terminal import progress_line, say, typed, warn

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
@click.option(
    "--out-of",
    type=float,
    metavar="POINTS",
    help="The assignment's maximum there, where the template does not say it.",
)
@click.option("--zero-missing", is_flag=True, help="Give 0 to students who submitted nothing.")
@click.option("--out", required=True, type=_PATH, help="The CSV file to upload.")
@options.dry_run
@options.author
def command(
    folder: Path,
    submissions: tuple[Path, ...],
    platform: str,
    template: Path | None,
    column: str | None,
    out_of: float | None,
    zero_missing: bool,
    out: Path,
    dry_run: bool,
    author: str | None,
) -> None:
    """Write the stored grades, and those of each SUBMISSION, for your platform's gradebook.

    The exit status is 1 if anyone is held for review, and so left out.

    \b
    Example:
      grader gradebook hw3 --platform canvas --template grades.csv --out upload.csv
    """
    from grader import grade_class, write_gradebook
    from grader.files.writing import write_file
    from grader.platforms.destination import check_destination
    from grader.platforms.download import worksheets
    from grader.store.record import Record

    notes: list[str] = []
    with Record(folder) as record:
        check_destination(record, out, inputs=[*submissions, template])
    submissions += tuple(worksheets(template, platform))
    progress = progress_line("Marked")
    results = grade_class(
        folder, submissions, dry_run=dry_run, author=author, progress=progress, jobs=0
    )
    data = write_gradebook(
        results.record,
        results.grades,
        platform,
        template,
        column,
        zero_missing,
        notes.append,
        out_of,
    )
    warn([f"{file}: {reason}" for file, reason in results.unmatched], "Unmatched")
    warn(results.warnings + notes, "Warning")
    write_file(out, data)
    say(f"Wrote {out}")
    if held := [str(grade.student) for grade in results.grades.marked() if grade.held]:
        say(f"Held, and so not in it: {', '.join(held)}. Run: {typed('review', folder)}", err=True)
        raise SystemExit(1)
