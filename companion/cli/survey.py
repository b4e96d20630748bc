"""`pyramid-cards survey`: how often a rule set can be won."""

import json
from pathlib import Path

import click

from companion.cli import options
from pyramid_core.patience import Rules, survey
from pyramid_core.patience.solver.surveys import can_be_resumed


@click.command()
@options.rules
@click.option("--deals", type=int, default=10_000, show_default=True, metavar="N", help="How many to solve.")
@click.option("--start", type=int, default=1, show_default=True, metavar="N", help="The first deal's number.")
@click.option(
    "--csv", "table", type=Path, metavar="OUT.csv", help="Write a row for each deal, and resume from it."
)
@options.time_limit
@options.memory_limit
@options.workers
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    rules: str | None,
    deals: int,
    start: int,
    table: Path | None,
    time_limit: float | None,
    memory_limit: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Measure the share of deals that can be won."""
    from rich.console import Console
    from rich.progress import Progress

    chosen, console = Rules.parse(rules or "standard"), Console(stderr=True)
    try:
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(str(chosen), total=deals)
            result = survey(
                chosen,
                deals,
                start=start,
                csv=table,
                progress=lambda done: bar.update(task, completed=done),
                time_limit=time_limit,
                memory_limit=memory_limit,
                workers=workers,
            )
    except KeyboardInterrupt:
        if table and can_be_resumed(table):
            click.echo(f"\nThe deals so far are in {table}. Run the same command to carry on.", err=True)
        else:
            click.echo("\nA survey can be stopped and carried on if it has a file: --csv OUT.csv.", err=True)
        raise
    click.echo(json.dumps(result.to_json()) if as_json else str(result))
