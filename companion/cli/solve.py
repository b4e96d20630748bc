"""`pyramid-cards solve`: proved verdicts for deals whose cards are all known."""

import json
import sys
from collections.abc import Iterator
from itertools import tee
from pathlib import Path

import click

from companion.cli import options
from companion.cli.deal_files import DealFile, is_picture
from pyramid_core import InputError
from pyramid_core.cards import parse_cards
from pyramid_core.patience import ChallengeSolution, Position, Rules, Solution, solve_many
from pyramid_core.patience.instructions import steps
from pyramid_core.patience.solver.job import OBJECTIVES, Objective
from pyramid_core.patience.solver.solution import solvable


@click.command()
@click.argument("source", metavar="FILE|PICTURE")
@click.argument("stock_pictures", metavar="[STOCK_PICTURE]...", nargs=-1)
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
    time_limit: float | None,
    memory_limit: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Prove whether patience deals can be won, and how.

    FILE, or - for standard input, holds any number of deals: the pyramid from its apex, then the stock.
    After a PICTURE of a new deal comes its stock: spread out, in screenshots or in a recording.
    """
    in_steps = sys.stdout.isatty() and not as_json
    if is_picture(Path(source)):
        source = _deal_in_pictures(source, stock_pictures, stock, Rules.parse(rules or "standard")).one_line()
        if not in_steps:
            click.echo(f"Read as: {source}", err=True)
    elif stock_pictures or stock:
        raise InputError("give one file of deals. A separate stock goes only with a picture of the pyramid")
    file = DealFile(source, rules)
    numbered, to_solve = tee(file.sound_deals(solvable))
    solutions = solve_many(
        (deal for _, deal in to_solve),
        objective,
        target=target,
        rank=rank,
        time_limit=time_limit,
        memory_limit=memory_limit,
        workers=workers,
    )
    for solution, (number, _) in zip(solutions, numbered, strict=True):
        if in_steps:
            print("\n" * (number > 1) + f"Deal {number}", solution.position, *_in_steps(solution), sep="\n")
        else:
            line = json.dumps({"deal": number, **solution.to_json()}) if as_json else f"{number}. {solution}"
            print(f"{line}\n", end="", flush=True)  # one write, even with no buffer
    file.exit_if_mistaken()


def _deal_in_pictures(
    table: str, stock_pictures: tuple[str, ...], stock: str | None, rules: Rules
) -> Position:
    from vision.patience.deal import read_dealt, with_stock_from  # only now: OpenCV may be unable to load
    from vision.pictures import read_file

    deck, advice = read_dealt(read_file(Path(table)), rules)
    deck = deck.with_stock(parse_cards(stock or ""))
    deck = with_stock_from(deck, (read_file(Path(name)) for name in stock_pictures))
    if rules.stock_size and not any(deck.stock):
        raise InputError(
            "solve needs the stock too: give pictures of it, or --stock. For the pyramid alone, use hint"
        )
    if deck.doubtful or None in deck.cards:
        doubts = " ".join(f"{deck.cards[at]} (card {at + 1})" for at in sorted(deck.doubtful))
        lines = [
            "a proof needs every card for certain. Mend this text, and give it to solve:",
            str(Position.deal(deck.cards, rules)),
            *[f"Hard to read: {doubts}"] * bool(doubts),
            *advice,
        ]
        raise InputError("\n".join(lines))
    return deck.position()


def _in_steps(solution: Solution) -> Iterator[str]:
    yield f"\n{solution.summary}"
    for number, step in enumerate(steps(solution.position, solution.moves), 1):
        yield f"{number:3}. {step.text}"
    if isinstance(solution, ChallengeSolution) and solution.clearing is not None:
        yield "\nOr, to win the game as well:"
        yield from _in_steps(solution.clearing)
