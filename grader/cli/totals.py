import csv
import json
from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.terminal import say, warn


@click.command("totals", short_help="List each student's scores and total over the course.")
@options.folder
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write a CSV file.")
@options.as_json
def command(folder: Path, out: Path | None, as_json: bool) -> None:
    """List every score, and the weighted percentage over the quizzes that have closed.

    \b
    Example:
      grader totals cs540 --out totals.csv
    """
    from grader.files.writing import replacing, spreadsheet_text
    from grader.grading.class_grades import follow_edits
    from grader.issuing.edits import check_course_applied
    from grader.platforms.destination import check_destination
    from grader.reports import totals

    with grader.CourseRecord(folder) as course:
        check_course_applied(course)
        records = course.records()
        for record in records:
            if out:
                check_destination(record, out)
            if course.db.is_writable:
                warn(follow_edits(record))
        rows = grader.totals(course, jobs=0)
    table = list(totals.as_table([record.quiz.id for record in records], rows))
    if out:
        with replacing(out) as file:
            file.write("\ufeff")  # without it, Excel garbles accents
            csv.writer(file).writerows(map(spreadsheet_text, cells) for cells in table)
        say(f"Wrote {out}", err=True)
    if as_json:
        click.echo(json.dumps({"students": list(map(totals.as_json, rows))}))
    elif not out:
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for cells in table:
            say("  ".join(map(str.ljust, cells, widths)).rstrip())
