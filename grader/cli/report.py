from pathlib import Path

import click

import grader
from grader.cli.terminal import progress_line, say, warn


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("submissions", metavar="[SUBMISSION]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The page to write.  [default: DIR/instructor/report.html]",
)
def command(folder: Path, submissions: tuple[Path, ...], out: Path | None) -> None:
    """Write the class report: scores, hard parts, common mistakes, signs of copying.

    \b
    Example:
      grader report hw3 submissions.zip --out report.html
    """
    from grader.course.files import check_replaceable
    from grader.course.record import Record
    from grader.platforms.destination import check_destination

    out = out or folder / "instructor" / "report.html"
    with Record(folder) as record:
        check_destination(record, out, inputs=submissions)
        check_replaceable(out, "--out", ".html")
        results = grader.grade_class(folder, submissions, progress=progress_line("Marked"), jobs=0)
        page = grader.class_report(record, results.grades)
    warn([f"{file}: {reason}" for file, reason in results.unmatched], "Not marked")
    warn(results.warnings, "Warning")
    warn(results.errors[:50], "ERROR")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(page, encoding="utf-8")
    say(f"Wrote {out}")
