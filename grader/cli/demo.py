from pathlib import Path

import click

import grader
from grader.cli import grade, gradebook, report
from grader.cli.terminal import say


@click.command("demo")
@click.argument(
    "folder", metavar="[DIR]", default="demo", type=click.Path(file_okay=False, path_type=Path)
)
@click.pass_context
def command(context: click.Context, folder: Path) -> None:
    """Issue, answer and mark a quiz for a class that hands in by web, file and table.

    \b
    Example:
      grader demo
    """
    grader.issue_demo(folder)
    issued, results = folder / "issued", folder / "results"
    handed_in = (folder / "submissions", folder / "paper.csv")
    context.invoke(grade.command, out=results, folder=issued, submissions=handed_in)
    context.invoke(report.command, folder=issued, out=results / "report.html")
    upload = results / "gradebook.csv"
    context.invoke(gradebook.command, folder=issued, platform="canvas", out=upload)
    say("Open these:")
    for what, path in {
        "a sheet": issued / "students/s001/sheet.html",
        "its solution": issued / "instructor/solutions/s001/solution.html",
        "the answers": folder / "submissions/s001.txt",
        "the feedback": results / "feedback/s001.html",
        "the grades": results / "grades.csv",
        "the upload": upload,
        "the report": results / "report.html",
    }.items():
        say(f"  {what:14}{path}")
    say(f"Or answer it in a browser: grader serve {issued}")
