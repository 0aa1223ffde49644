import json
from dataclasses import asdict
from functools import partial

import click


@click.command()
@click.argument("exercises", nargs=-1, metavar="[EXERCISE_OR_PATH]...")
@click.option("--variants", type=click.IntRange(1), default=50, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(exercises: tuple[str, ...], variants: int, as_json: bool) -> None:
    """Self-test exercises; by default the whole bank.

    At each difficulty and under each preset: the key and a student who rounds score 100%, each
    mistake is named as itself, one slip costs one step, no recipe that takes no work earns over
    15%, and every format renders.

    \b
    Example:
      grader verify conv.1d exercises/mine.py --variants 200
    """
    from grader import verify
    from grader.exercise.bank import exercise_ids, load_exercise
    from grader.processes import cores, process_pool

    names = list(exercises or exercise_ids())
    for name in exercises:
        load_exercise(name)
    if not as_json:
        columns = "variants  distinct  commonest  best recipe  classmate  charged twice  mistakes"
        click.echo(f"{'':28}{columns}")
    results = []
    with process_pool(min(len(names), cores())) as pool:
        for result in pool.map(partial(verify, variants=variants), names):
            results.append(result)
            if not as_json:
                click.echo(
                    f"{result.exercise:28}{result.variants:8}{result.distinct:10.0%}"
                    f"{result.commonest:11.0%}{max(result.guesses.values(), default=0):13.1%}"
                    f"{result.classmate:11.1%}{result.charged_twice / (result.slips or 1):15.1%}"
                    f"{len(result.mistakes):10}"
                )
                for problem in result.problems:
                    click.secho(f"  FAILED {problem}", fg="red")
    failed = sum(bool(result.problems) for result in results)
    summary = f"{len(results) - failed} of {len(results)} exercises pass."
    click.echo(json.dumps(list(map(asdict, results)), indent=1) if as_json else summary)
    if failed:
        raise SystemExit(1)
