from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.outcome import say_outcome


@click.command("undo", short_help="Take decisions back.")
@options.folder
@click.argument("numbers", metavar="NUMBER...", type=int, nargs=-1, required=True)
@options.reason
@options.author
@options.quiz
def command(
    folder: Path, quiz: str | None, numbers: tuple[int, ...], reason: str, author: str | None
) -> None:
    """Take back decisions, by their numbers in the history.

    \b
    Example:
      grader undo hw3 41 --reason "Wrong student"
    """
    with grader.Record(folder, quiz, author=author) as record:
        say_outcome(record, grader.undo(record, numbers, reason))
