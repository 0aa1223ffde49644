from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.terminal import say


@click.command("staff", short_help="Add, list and remove instructors and TAs.")
@options.folder
@click.argument("action", type=click.Choice(["list", "add", "remove", "renew"]), default="list")
@click.argument("name", required=False)
@click.option(
    "--role", type=click.Choice(["instructor", "ta"], False), default="ta", help="To add."
)
@click.option("--url", default="http://127.0.0.1:8000", help="The address of the server.")
def command(folder: Path, action: str, name: str | None, role: str, url: str) -> None:
    """Give each member of staff a link of their own. `renew` replaces one that got out.

    TAs mark, answer appeals and extend. Only instructors release, change keys or manage staff.

    \b
    Example:
      grader staff cs540 add "Ada Park" --role ta --url https://quiz.example.edu
      grader staff cs540 remove "Ada Park"
    """
    from grader.roster.staff import renew_staff

    if (action == "list") != (name is None):
        raise click.UsageError("Give NAME to add, remove or renew, and none to list.")
    with grader.CourseRecord(folder) as course:
        if name is None:
            for member in course.staff.all():
                say(f"{member.role:<11}{member.name}")
        elif action == "remove":
            grader.remove_staff(course, name)
            say(f"{name} has no access now.")
        elif action == "renew":
            click.echo(url.rstrip("/") + renew_staff(course, name))
        else:
            link = grader.add_staff(course, name, "ta" if role == "ta" else "instructor")
            click.echo(url.rstrip("/") + link)
