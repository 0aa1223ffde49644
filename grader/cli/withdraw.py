from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.outcome import say_outcome


@click.command("withdraw", short_help="Take submissions out of the grades.")
@options.folder
@click.argument("names", metavar="[FILE_OR_STUDENT]...", nargs=-1)
@click.option("--submission", "numbers", type=int, multiple=True, metavar="N", help="By number.")
@options.reason
@options.author
@options.quiz
def command(
    folder: Path,
    quiz: str | None,
    names: tuple[str, ...],
    numbers: tuple[int, ...],
    reason: str,
    author: str | None,
) -> None:
    """Take what a file or folder held, or all of a student's work, out of the grades.

    It stays in the history, and naming the file again does not bring it back.

    \b
    Example:
      grader withdraw hw3 submissions/old.txt --reason "Sent by mistake"
    """
    from grader.intake.storing import origins_of

    if not names and not numbers:
        raise click.UsageError("Name a file, a student or a --submission.")
    with grader.Record(folder, quiz, author=author) as record:
        paths = [Path(name) for name in names if origins_of(record, Path(name))]
        people = [name for name in names if Path(name) not in paths]
        for name in people:
            if Path(name).exists() and not record.people.matching(name):
                raise grader.InputError("No stored work came from here.", name)
        targets: list[list[Path] | str | int] = [*numbers, *people, *([paths] if paths else [])]
        with record.writing():
            decisions = [d for target in targets for d in grader.withdraw(record, target, reason)]
        say_outcome(record, decisions)
