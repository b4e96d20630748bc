"""`pyramid-cards survey`: how often a rule set can be won."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from companion.cli import options
from pyramid_core import InputError
from pyramid_core.patience import Rules, survey
from pyramid_core.patience.solver.surveys import HEADER, as_csv, can_be_resumed


@click.command()
@options.several_rules
@click.option("--deals", type=int, default=10_000, show_default=True, metavar="N", help="How many to solve.")
@click.option("--start", type=int, default=1, show_default=True, metavar="N", help="The first deal's number.")
@click.option(
    "--csv",
    "table",
    type=options.FILE,
    metavar="OUT.csv",
    help="Write a row for each deal, and resume from it. - prints the rows.",
)
@options.time_limit
@options.memory_limit
@options.workers
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    rules: tuple[str, ...],
    deals: int,
    start: int,
    table: str | None,
    time_limit: float | None,
    memory_limit: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Measure the share of deals that can be won."""
    file = Path(table) if table and table != "-" else None
    rule_sets = [Rules.parse(each) for each in rules or ["standard"]]
    if table and len(rule_sets) > 1:
        raise InputError("a CSV holds the deals of one set of rules. Give --rules once, or leave out --csv")
    for chosen in rule_sets:
        try:
            with _progress_bar(str(chosen), deals) as progress:
                result = survey(
                    chosen,
                    deals,
                    start=start,
                    csv=file,
                    progress=progress,
                    time_limit=time_limit,
                    memory_limit=memory_limit,
                    workers=workers,
                )
        except KeyboardInterrupt:
            if file and can_be_resumed(file):
                click.echo(f"\nThe deals so far are in {file}. Run the same command to carry on.", err=True)
            else:
                click.echo(
                    "\nA survey can be stopped and carried on if it has a file: --csv OUT.csv.", err=True
                )
            raise
        if table == "-":
            click.echo(HEADER + as_csv(result.results).encode(), nl=False)
        click.echo(json.dumps(result.to_json()) if as_json else str(result), err=table == "-")


@contextmanager
def _progress_bar(title: str, deals: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console  # slow to import
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=deals)
        yield lambda done: bar.update(task, completed=done)
