from pathlib import Path

import click

import grader
from grader.cli import grade, report
from grader.cli.terminal import say


@click.command("demo")
@click.argument(
    "folder", metavar="[DIR]", default="demo", type=click.Path(file_okay=False, path_type=Path)
)
@click.pass_context
def command(context: click.Context, folder: Path) -> None:
    """Issue, answer and mark a quiz for a simulated class.

    \b
    Example:
      grader demo
    """
    grader.issue_demo(folder)
    issued, results = folder / "issued", folder / "results"
    inputs = {"folder": issued, "submissions": (folder / "submissions",)}
    context.invoke(grade.command, out=results, formats=(), **inputs)
    context.invoke(report.command, out=results / "report.html", **inputs)
    say("Open these:")
    for what, path in {
        "a sheet": issued / "students/s001/sheet.html",
        "its solution": issued / "instructor/solutions/s001/solution.html",
        "the answers": folder / "submissions/s001.txt",
        "the feedback": results / "feedback/s001.html",
        "the grades": results / "grades.csv",
        "the report": results / "report.html",
    }.items():
        say(f"  {what:14}{path}")
    say(f"Or answer it in a browser: grader serve {issued}")
