"""`pyramid-cards deal`: a numbered deal."""

import json
import random

import click

from companion.cli import options
from pyramid_core.patience import DIFFICULTIES, graded_deal, numbered_deal, winnable_deal
from pyramid_core.patience.analysis.difficulty import Difficulty

LAST_RANDOM_DEAL = 999_999  # short enough to tell a friend


@click.command()
@click.argument("number", type=int, required=False)
@options.rules
@click.option("--winnable", is_flag=True, help="Go on from NUMBER to a deal that can be won.")
@click.option(
    "--difficulty", type=click.Choice(DIFFICULTIES), help="Go on to a deal that can be won, and is so hard."
)
@click.option(
    "--count", type=click.IntRange(min=1), default=1, metavar="N", help="Print N deals, going on by number."
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each deal.")
def command(
    number: int | None,
    rules: str | None,
    winnable: bool,
    difficulty: Difficulty | None,
    count: int,
    as_json: bool,
) -> None:
    """Print a patience deal, by number or at random.

    A number gives the same deal on every machine. `solve` and `hint` read what this prints.
    """
    rules = rules or "standard"
    if number is None:
        number = random.randint(1, LAST_RANDOM_DEAL)
    for _ in range(count):
        if difficulty:
            number = graded_deal(difficulty, rules, number)
        elif winnable:
            number = winnable_deal(rules, number)
        deal = numbered_deal(number, rules)
        click.echo(
            json.dumps({"deal": number, "position": deal.one_line()})
            if as_json
            else f"# Deal {number}\n{deal}"
        )
        number += 1
