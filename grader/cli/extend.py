from pathlib import Path

import click

import grader
from grader.cli.terminal import say


@click.command("extend", short_help="Give a student a later deadline.")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("student")
@click.argument("due")
@click.option("--reason", default="", help="Kept in the record.")
def command(folder: Path, student: str, due: str, reason: str) -> None:
    """Move a student's deadline to DUE, in the quiz's time zone. A date means the end of that day.

    \b
    Example:
      grader extend hw3 s001 2027-02-04T23:59 --reason "Illness"
    """
    from grader.course.quiz_file import read_due

    with grader.Record(folder) as record:
        who = record.student(student)
        grader.extend(record, who, read_due(due), reason)
        say(f"{who.id} now has until {grader.deadline(record, who):%Y-%m-%d %H:%M %Z}.")
