from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.outcome import say_outcome


@click.command("excuse", short_help="Leave a quiz out of a student's total.")
@options.folder
@click.argument("student")
@click.option("--reason", required=True, help="Kept in the history.")
@options.quiz
@options.author
def command(folder: Path, student: str, reason: str, quiz: str | None, author: str | None) -> None:
    """Excuse STUDENT from a quiz. It gets no score, and their other quizzes make up the total.

    \b
    Example:
      grader excuse cs540 s001 --quiz hw3 --reason "Illness"
    """
    with grader.Record(folder, quiz, author=author) as record:
        say_outcome(record, grader.excuse(record, student, reason))
