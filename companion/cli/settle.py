"""`pyramid-cards settle`: who gets what from a pot of Pyramid poker."""

import json
from typing import TYPE_CHECKING

import click

from companion.cli import tables

if TYPE_CHECKING:
    from pyramid_core.poker.text.typed_showdown import TypedShowdown


@click.command()
@click.argument("seats", nargs=-1, required=True, metavar="SEAT SEAT...|FILE")
@click.option("--pot", metavar="AMOUNT", help="The pot's size, which is enough if nobody was all in.")
@click.option("--chip", metavar="AMOUNT", help="The smallest chip.  [default: 1, or what the amounts need]")
@click.option("--dealer", metavar="NAME", help="Who dealt, for odd chips.  [default: the last player]")
@tables.options
@click.option("--json", "as_json", is_flag=True, help="Print the ruling as JSON, with amounts in chips.")
def command(
    seats: tuple[str, ...],
    pot: str | None,
    chip: str | None,
    dealer: str | None,
    columns: dict[str, str],
    sheet: str | None,
    as_json: bool,
) -> None:
    """Rule on a poker pot, row by row.

    Give the players clockwise, each with a pyramid or "folded". If someone was all in, add what each paid.
    A FILE, or - for standard input, has a line for each.

    \b
      settle 'Ann: As / Kd Kc / 2c 3c 4c' 'Bo: Ah / 9d 9c / Js Jh 5d' --pot 12
      settle 'Ann: As / Kd Kc / 2c 3c 4c, 5' 'Bo: folded, 3'
    """
    from pyramid_core.poker.text.typed_showdown import settle_text

    is_file = len(seats) == 1 and "\n" not in seats[0] and ": " not in seats[0]
    with tables.answered_by_options():
        text = tables.read(seats[0], sheet) if is_file else "\n".join(seats)
        showdown = settle_text(text, pot=pot, chip=chip, dealer=dealer, columns=columns)
    click.echo(json.dumps(showdown.ruling.to_json()) if as_json else _in_words(showdown))


def _in_words(showdown: "TypedShowdown") -> str:
    """What was read comes first, so that a slip in it is seen before money moves."""
    seats, ruling = showdown
    width = max(len(seat.name) for seat in seats)
    lines = []
    for seat in seats:
        paid = "" if seat.paid is None else f"paid {ruling.money.format(seat.paid)}"
        lines.append(f"{seat.name:{width}}  {seat.pyramid or 'folded'!s:21}  {paid}".rstrip())
    lines += ["", *ruling.lines]
    if ruling.money.chip != 100:
        lines.append(f"Counted in chips of {ruling.money.format(1)}.")
    if ruling.depends_on_dealer:
        lines.append(f"An odd chip depends on who dealt, taken to be {seats[-1].name}.")
    return "\n".join(lines)
