"""`pyramid-cards arrange`: how to burn and lay a hand of Pyramid poker."""

import json
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pyramid_core.poker import Arrangement


@click.command()
@click.argument("cards", nargs=-1, required=True)
@click.option("--players", type=int, default=4, show_default=True, metavar="N", help="You included.")
@click.option("--json", "as_json", is_flag=True, help="Print the arrangement and its runners-up as JSON.")
def command(cards: tuple[str, ...], players: int, as_json: bool) -> None:
    """Lay six, seven or eight poker cards in the best way.

    \b
      arrange As Kd Kc 2c 3c 4c --players 4
    """
    from pyramid_core import poker

    best = poker.arrange(" ".join(cards), players)
    click.echo(json.dumps(best.to_json()) if as_json else _in_words(best, players))


def _in_words(best: "Arrangement", players: int) -> str:
    width = 33 if best.burnt else 21
    lines = [f"{'':{width}}    top  middle  bottom     pot"]
    for option in (best, *best.runners_up):
        burn = f"  burn {' '.join(map(str, option.burnt))}" if option.burnt else ""
        chances = "".join(f"{chance:8.1%}" for chance in (*option.chances, option.share))
        lines.append(f"{f'{option.pyramid}{burn}':{width}}{chances[1:]}")
    lines.insert(2, "Runners-up:")
    lines.append(
        f"Against {players - 1} who arrange well, an even share is {1 / players:.1%}. "
        f"The share of the pot is good to {best.error * 100:.1f} points."
    )
    return "\n".join(lines)
