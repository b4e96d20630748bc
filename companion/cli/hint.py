"""`pyramid-cards hint`: what to play, from a picture of the table or a typed position."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from companion.cli import options
from companion.cli.deal_files import DealFile, Swapped, is_picture
from pyramid_core import InputError, patience
from pyramid_core.patience import Hint, RankedMove
from pyramid_core.patience.move import place_name


@click.command()
@click.argument("source", metavar="PICTURE|FILE|NUMBER", type=options.FILE)
@options.rules
@click.option("--stock", "stock_size", type=int, metavar="N", help="With a picture: cards left in the stock.")
@click.option("--pass", "pass_number", type=int, metavar="N", help="With a picture: which pass this is.")
@options.swaps
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each position.")
def command(
    source: str,
    rules: str | None,
    stock_size: int | None,
    pass_number: int | None,
    swaps: bool,
    as_json: bool,
) -> None:
    """Say what to play, and why. FILE may be - for standard input, and a NUMBER is that of a deal."""
    if is_picture(Path(source)):
        _hint_at_picture(source, rules, stock_size, pass_number, swaps, as_json)
    elif stock_size is not None or pass_number is not None:
        raise InputError(
            "--stock and --pass go with a picture. In a file, write 'Stock: 9 cards' and 'Pass: 2'"
        )
    else:
        _hint_at_deals(DealFile(source, rules), swaps, as_json)


def _hint_at_picture(
    source: str,
    rules: str | None,
    stock_size: int | None,
    pass_number: int | None,
    swaps: bool,
    as_json: bool,
) -> None:
    import vision  # only now, so that typed positions work where OpenCV cannot load

    table = vision.read_patience(source, rules=rules or "standard")
    try:
        position = table.position(stock_size=stock_size, pass_number=pass_number)
    except InputError as error:
        raise InputError(
            " ".join([f"{str(error).rstrip('.')}.", *table.advice]) if table.advice else str(error)
        ) from error
    doubts = [
        f"{seen.card or '??'}@{place_name(spot) if isinstance(spot, int) else spot}"
        for spot, seen in table.sightings.items()
        if not seen.rank_sure
    ]
    if not as_json:
        click.echo(f"{position}\n")
    _print(Swapped.of(position, swaps, sees_all=False), as_json, doubts, table.advice)


def _hint_at_deals(file: DealFile, swaps: bool, as_json: bool) -> None:
    for number, deal in file.sound_deals(lambda deal: Swapped.of(deal, swaps, sees_all=False)):
        click.echo("\n" * (number > 1 and not as_json), nl=False)
        _print(deal, as_json, [])
    file.exit_if_mistaken()


def _print(deal: Swapped, as_json: bool, doubts: list[str], advice: Sequence[str] = ()) -> None:
    hint = patience.hint(deal.position)
    if as_json:
        click.echo(
            json.dumps(
                hint.to_json()
                | deal.fields
                | {"position": deal.position.one_line(), "doubtful": doubts, "advice": list(advice)}
            )
        )
    else:
        click.echo("\n".join([*deal.lines, *_in_words(hint, doubts), *advice]))


def _in_words(hint: Hint, doubts: list[str]) -> Iterator[str]:
    if hint.lost:
        yield f"{hint.lost} The hints now play for the best score."
    yield hint.reason
    if hint.over:
        return
    width = max((len(str(option.move)) for option in hint.ranked), default=0)
    for option in hint.ranked:
        yield f"  {option.move!s:{width}}  {_prospect(option)}".rstrip()
    if hint.estimate:
        yield "This is an estimate: not all of the game so far is known."
    if doubts:
        yield f"Check these cards, which were hard to read: {' '.join(doubts)}"


def _prospect(option: RankedMove) -> str:
    if option.grade in ("same", "close"):
        return "as good" if option.grade == "same" else "about as good"
    if option.expected_score is not None:
        return f"scores {option.expected_score:.1f} on average"
    return "" if option.chance is None else f"wins {option.chance:.1%}"
