import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

import grader
from grader.cli.terminal import say


@click.command("check", short_help="See how your answers are read. It does not mark them.")
@click.argument("answers", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML.")
@click.option("--github", is_flag=True, help="Annotate the file and write the job's summary.")
def command(answers: Path, as_json: bool, junit: Path | None, github: bool) -> None:
    """Show how each answer in a file is read. It has no key, so it marks nothing.

    The exit status is 1 if something cannot be read.

    \b
    Example:
      grader check answers.txt
    """
    checked = grader.check(answers)
    counts = Counter(reading.status for reading in checked.readings)
    tally = ", ".join(f"{count} {status}" for status, count in counts.items())
    verdict = f"{tally}. This did not mark your answers: it only shows how they are read."
    if as_json:
        readings = [reading._asdict() for reading in checked.readings]
        click.echo(json.dumps(asdict(checked) | {"readings": readings, "marked": False}))
    else:
        say(f"Quiz {checked.quiz or '?'}, student {checked.student or '?'}")
        for label, line, status, text in checked.readings:
            place = f" (line {line})" if line and status != "blank" else ""
            flag = "" if status == "read" else f"{status.upper()}{place}: "
            say(f"{label:>5}  {flag}{text}")
        say(verdict)
    if junit:
        from grader.files.writing import check_replaceable
        from grader.platforms.junit import write_check_junit

        check_replaceable(junit, "--junit", ".xml")
        write_check_junit(checked, junit)
    if github:
        from grader.platforms.github import report_check

        for note in report_check(checked, str(answers), verdict):
            click.echo(note, err=as_json)
    if not checked.passed:
        raise SystemExit(1)
