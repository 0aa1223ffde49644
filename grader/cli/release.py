from pathlib import Path

import click

import grader


@click.command("release", short_help="Let students see marks, keys and solutions.")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--undo", is_flag=True, help="Hold them back again.")
def command(folder: Path, undo: bool) -> None:
    """Show marks, keys and worked solutions on the web, and in feedback pages written from now on.

    \b
    Example:
      grader release hw3
    """
    with grader.Record(folder) as record:
        grader.release(record, not undo)
    state = "held back" if undo else "released"
    click.echo(f"Solutions are {state}. Run grade with --out to rewrite the feedback pages.")
