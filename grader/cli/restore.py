from pathlib import Path

import click

import grader
from grader.cli.terminal import say

_PATH = click.Path(path_type=Path)


@click.command("restore", short_help="Unpack a backup into a new folder.")
@click.argument("backup", type=_PATH)
@click.argument("folder", metavar="[DIR]", type=_PATH, required=False)
@click.option("--out", type=_PATH, help="The same as DIR.")
def command(backup: Path, folder: Path | None, out: Path | None) -> None:
    """Unpack BACKUP into DIR, which must be new or empty. Links work as they did.

    \b
    Example:
      grader restore hw3-backup.zip --out hw3
    """
    place = folder or out
    if place is None or (folder and out):
        raise click.UsageError("Name one folder to restore to.")
    grader.restore(backup, place)
    say(f"Restored {place}.")
