"""`pyramid-cards solve`: proved verdicts for deals whose cards are all known."""

import json
from itertools import tee

import click

from companion.cli import options
from companion.cli.deal_files import DealFile
from pyramid_core.patience import solve_many
from pyramid_core.patience.solver.job import OBJECTIVES, Objective
from pyramid_core.patience.solver.solution import solvable


@click.command()
@click.argument("source", metavar="FILE")
@options.rules
@click.option(
    "--objective",
    type=click.Choice(OBJECTIVES),
    default="win",
    show_default=True,
    help="Any win, the shortest win, or the best score.",
)
@options.time_limit
@options.memory_limit
@options.workers
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each deal.")
def command(
    source: str,
    rules: str | None,
    objective: Objective,
    time_limit: float | None,
    memory_limit: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Prove whether patience deals can be won, and how.

    FILE, or - for standard input, holds any number of deals: the pyramid from its apex, then the stock.
    """
    file = DealFile(source, rules)
    numbered, to_solve = tee(file.sound_deals(solvable))
    deals = (deal for _, deal in to_solve)
    solutions = solve_many(
        deals, objective, time_limit=time_limit, memory_limit=memory_limit, workers=workers
    )
    for solution, (number, _) in zip(solutions, numbered, strict=True):
        click.echo(json.dumps({"deal": number, **solution.to_json()}) if as_json else f"{number}. {solution}")
    file.exit_if_mistaken()
