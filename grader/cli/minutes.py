from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.outcome import say_outcome
from grader.cli.terminal import say


@click.command("minutes", short_help="Add minutes to a timed quiz.")
@options.folder
@click.argument("student")
@click.argument("minutes", type=float)
@click.option("--sitting", default="", help="For the room: this sitting, under way or not.")
@options.reason
@options.quiz
@options.author
def command(
    folder: Path,
    student: str,
    minutes: float,
    sitting: str,
    reason: str,
    quiz: str | None,
    author: str | None,
) -> None:
    """Add MINUTES for STUDENT, or for the `room`: all whose time is running.

    \b
    Example:
      grader minutes cs540 room 10 --quiz midterm --reason "Fire alarm"
    """
    from grader.grading.grades import standing

    with grader.Record(folder, quiz, author=author) as record:
        who = None if student == "room" else student
        say_outcome(record, grader.add_minutes(record, who, minutes, reason, sitting=sitting))
        if who:
            now = standing(record, record.people.find(who))
            if now.phase == "done":
                say("They have used all of their attempts. To let them go on, extend --attempts 1.")
            elif now.in_exam and now.closes:
                say(f"Their time now ends at {record.quiz.when(now.closes)}.")
