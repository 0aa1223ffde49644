from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.terminal import say


@click.command("accommodate", short_help="Give a student extra time on every timed quiz.")
@options.folder
@click.argument("student")
@click.option("--time", "factor", type=float, required=True, help="Times the limit; 1 ends it.")
@options.reason
@options.author
def command(folder: Path, student: str, factor: float, reason: str, author: str | None) -> None:
    """Give STUDENT standing extra time. Their closing time moves by as much.

    \b
    Example:
      grader accommodate cs540 s001 --time 1.5
    """
    with grader.CourseRecord(folder, author=author) as course:
        grader.accommodate(course, student, factor, reason)
        say(f"{course.people.find(student)} has {factor:g} times the limit on every timed quiz.")
