"""grader preview"""

from pathlib import Path

import click

import grader
from grader.cli.terminal import opening


@click.command("preview", short_help="See a quiz as you write it, and add from the bank.")
@click.argument("quiz", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--course",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The course file that gives the quiz its defaults.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free port.")
@click.option("--browser/--no-browser", default=True, help="Open the page in your browser.")
def command(quiz: Path, course: Path | None, port: int, browser: bool) -> None:
    """Show a quiz file and the bank in your browser, on this machine alone.

    The page reloads when you save the quiz or one of its exercises.

    \b
    Example:
      grader preview hw3.toml
    """
    grader.preview(quiz, port, course, opening("Preview", browser))
