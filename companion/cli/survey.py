"""`pyramid-cards survey`: how often a rule set can be won."""

import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from companion.cli import options
from pyramid_core import InputError
from pyramid_core.patience import Rules
from pyramid_core.patience.solver.surveys import Verdict, summarise, verdicts


@click.command()
@options.rules
@click.option("--deals", type=int, default=10_000, show_default=True, metavar="N", help="How many to solve.")
@click.option("--start", type=int, default=1, show_default=True, metavar="N", help="The first deal's number.")
@click.option("--csv", "table", type=Path, metavar="OUT.csv", help="Write a row for each deal.")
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
    from rich.progress import track

    chosen, console = Rules.parse(rules or "standard"), Console(stderr=True)
    results: Iterable[Verdict] = verdicts(chosen, deals, start, time_limit, memory_limit, workers)
    if console.is_terminal:
        results = track(results, str(chosen), deals, console=console, transient=True)
    survey = summarise(chosen, _written_to(table, results) if table else results)
    click.echo(json.dumps(survey.to_json()) if as_json else str(survey))


def _written_to(path: Path, results: Iterable[Verdict]) -> Iterator[Verdict]:
    try:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(Verdict._fields)
            for result in results:
                writer.writerow(int(cell) if cell is not None else "" for cell in result)
                yield result
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
