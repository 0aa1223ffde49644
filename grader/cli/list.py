import json

import click


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with mistakes and givens.")
@click.option("--forms", is_flag=True, help="Print JSON, with each one's forms. It takes seconds.")
def command(as_json: bool, forms: bool) -> None:
    """List the exercises of the bank.

    \b
    Example:
      grader list
    """
    from grader import list_exercises

    exercises = list_exercises(forms)
    if as_json or forms:
        click.echo(json.dumps(exercises, indent=1))
        return
    for exercise in exercises:
        click.echo(f"{exercise['id']:28}{exercise['title']}")
