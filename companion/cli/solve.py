"""`pyramid-cards solve`: proved verdicts for deals whose cards are all known."""

import json
import sys
from collections.abc import Iterator
from itertools import tee
from pathlib import Path

import click

from companion.cli import options
from companion.cli.deal_files import DealFile, Swapped, is_picture
from pyramid_core import InputError
from pyramid_core.cards import parse_cards
from pyramid_core.patience import ChallengeSolution, Position, Rules, Solution, solve_many
from pyramid_core.patience.instructions import steps
from pyramid_core.patience.solver.job import OBJECTIVES, Objective
from pyramid_core.patience.solver.solution import solvable


@click.command()
@click.argument("source", metavar="FILE|NUMBER|PICTURE", type=options.FILE)
@click.argument("stock_pictures", metavar="[STOCK_PICTURE]...", nargs=-1, type=options.FILE)
@options.rules
@click.option("--stock", metavar="CARDS", help="With a picture: the stock, typed in the order drawn.")
@click.option(
    "--objective",
    type=click.Choice(OBJECTIVES),
    default="win",
    show_default=True,
    help="Any win, the shortest win, the best score, or a challenge.",
)
@click.option("--target", type=int, metavar="N", help="The points or cards to reach.  [default: the most]")
@click.option("--rank", metavar="R", help="With the objective 'cards': the rank that counts.")
@options.swaps
@options.time_limit
@options.memory_limit
@options.workers
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each deal.")
def command(
    source: str,
    stock_pictures: tuple[str, ...],
    rules: str | None,
    stock: str | None,
    objective: Objective,
    target: int | None,
    rank: str | None,
    swaps: bool,
    time_limit: float | None,
    memory_limit: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Prove whether patience deals can be won, and how.

    FILE, or - for standard input, holds any number of deals: the pyramid from its apex, then the stock.
    A NUMBER is that of a deal. After a PICTURE of the table comes its stock: spread out, in screenshots
    or in a recording.
    """
    in_steps = sys.stdout.isatty() and not as_json
    if is_picture(Path(source)):
        source = _deal_in_pictures(source, stock_pictures, stock, Rules.parse(rules or "standard")).one_line()
        if not in_steps:
            click.echo(f"Read as: {source}", err=True)
    elif stock_pictures or stock:
        raise InputError("give one file of deals. A separate stock goes only with a picture of the pyramid")
    file = DealFile(source, rules)
    numbered, to_solve = tee(file.sound_deals(lambda deal: Swapped.of(solvable(deal), swaps, sees_all=True)))
    solutions = solve_many(
        (deal.position for _, deal in to_solve),
        objective,
        target=target,
        rank=rank,
        time_limit=time_limit,
        memory_limit=memory_limit,
        workers=workers,
    )
    for solution, (number, deal) in zip(solutions, numbered, strict=True):
        if in_steps:
            print(
                "\n" * (number > 1) + f"Deal {number}",
                *deal.lines,
                solution.position,
                *_in_steps(solution),
                sep="\n",
            )
        else:
            line = (
                json.dumps({"deal": number, **deal.fields, **solution.to_json()})
                if as_json
                else " ".join([f"{number}.", *deal.lines, str(solution)])
            )
            print(f"{line}\n", end="", flush=True)  # one write, even with no buffer
    file.exit_if_mistaken()


def _deal_in_pictures(
    table: str, stock_pictures: tuple[str, ...], stock: str | None, rules: Rules
) -> Position:
    from vision.patience.deal import read_entry, with_stock_from  # only now: OpenCV may be unable to load
    from vision.pictures import read_file

    entry, advice = read_entry(read_file(Path(table)), rules)
    entry = entry.with_stock(parse_cards(stock)) if stock else entry
    entry = with_stock_from(entry, (read_file(Path(name)) for name in stock_pictures))
    if entry.room and not (stock or stock_pictures):
        raise InputError(
            "solve needs the stock too: give pictures of it, or --stock. For the pyramid alone, use hint"
        )
    if entry.doubtful or entry.room or None in (*entry.table, *entry.pile("stock")):
        doubts = " ".join(str(entry.cards[at]) for at in sorted(entry.doubtful))
        lines = [
            "a proof needs every card for certain. Mend this text, and give it to solve:",
            str(entry.so_far()),
            *["In place of ... write any more cards that the pile has, and delete the line of discards."]
            * entry.is_begun,
            *[f"Hard to read: {doubts}"] * bool(doubts),
            *advice,
        ]
        raise InputError("\n".join(lines))
    if entry.is_begun and rules.passes not in (1, None):
        click.echo("This is taken to be the first pass.", err=True)
    return entry.position()


def _in_steps(solution: Solution) -> Iterator[str]:
    yield f"\n{solution.summary}"
    for number, step in enumerate(steps(solution.position, solution.moves), 1):
        yield f"{number:3}. {step.text}"
    if isinstance(solution, ChallengeSolution) and solution.clearing is not None:
        yield "\nOr, to win the game as well:"
        yield from _in_steps(solution.clearing)
