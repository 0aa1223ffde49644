from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.terminal import progress_line, say, warn


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("submissions", metavar="[SUBMISSION]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The page to write.  [default: DIR/instructor/report.html]",
)
@options.dry_run
@options.author
@options.quiz
def command(
    folder: Path,
    quiz: str | None,
    submissions: tuple[Path, ...],
    out: Path | None,
    dry_run: bool,
    author: str | None,
) -> None:
    """Write the class report: scores, hard parts, common mistakes, signs of copying.

    \b
    Example:
      grader report hw3 --out report.html
    """
    from grader.files.writing import check_replaceable, write_file
    from grader.platforms.destination import check_destination
    from grader.store.record import Record

    out = out or folder / "instructor" / "report.html"
    with Record(folder, quiz) as record:
        check_destination(record, out, inputs=submissions)
        check_replaceable(out, "--out", ".html")
    progress = progress_line("Marked")
    results = grader.grade_class(
        folder, submissions, quiz=quiz, dry_run=dry_run, author=author, progress=progress, jobs=0
    )
    page = grader.class_report(results.record, results.grades)
    warn([f"{file}: {reason}" for file, reason in results.unmatched], "Not marked")
    warn(results.warnings, "Warning")
    warn(results.errors[:50], "ERROR")
    write_file(out, page.encode(errors="replace"))
    say(f"Wrote {out}")
