from pathlib import Path

import click

import grader
from grader.cli import options
from grader.cli.terminal import say


@click.command("backup", short_help="Copy the record and the sheets into one file.")
@options.folder
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The zip to write.")
def command(folder: Path, out: Path) -> None:
    """Write a whole copy of DIR. It is safe while the server runs.

    \b
    Example:
      grader backup hw3 --out hw3-backup.zip
    """
    grader.backup(folder, out)
    say(f"Wrote {out}. It holds every key and link, so keep it private.")
