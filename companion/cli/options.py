"""Options that several commands share."""

from typing import Any

import click
from click.shell_completion import CompletionItem

from pyramid_core.patience import PRESETS

MEGABYTE = 1_000_000
HOUSE_RULES = {
    "passes=N": "Times through the stock, or passes=unlimited.",
    "goal=all": "Clear every card.",
    "goal=pyramid": "Clear only the pyramid.",
    "draw=N": "Turn N cards at a time.",
    "reserve=N": "N cards lie face up beside the pyramid.",
    "face_up_stock": "The stock's top card is face up and in play.",
    "waste_pairing": "The top two waste cards may always pair.",
    "no_fresh_pair": "A drawn card does not pair with the one that it lands on.",
    "must_play": "No drawing while a pyramid card can go.",
    "cover_pair": "A card may pair with the last card lying on it.",
    "face_down": "Covered cards lie face down.",
}
FILE = click.Path(allow_dash=True, readable=False)
"""It checks nothing, since reading says better what is wrong. It has the shell complete a file's name."""


def _every_rules(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    if "list" in given and not context.resilient_parsing:
        text = context.make_formatter()
        with text.section("Presets"):
            text.write_dl([(name, preset.describe()) for name, preset in PRESETS.items()])
        with text.section("House rules, which follow a preset after commas"):
            text.write_dl(list(HOUSE_RULES.items()))
        click.echo(text.getvalue(), nl=False)
        context.exit()
    return given


def _one_rules(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(_every_rules(context, option, given)) > 1:
        raise click.BadParameter("give it once. Join house rules with commas, as in relaxed,cover_pair")
    return given[0] if given else None


def _complete_rules(_context: click.Context, _option: click.Parameter, typed: str) -> list[CompletionItem]:
    start, comma, last = typed.rpartition(",")
    words = [word.removesuffix("N") for word in (HOUSE_RULES if comma else PRESETS)]
    return [CompletionItem(start + comma + word) for word in words if word.startswith(last)]


_RULES: dict[str, Any] = {
    "metavar": "R",
    "multiple": True,
    "is_eager": True,
    "shell_complete": _complete_rules,
}
_RULES_HELP = "A preset and any house rules, such as relaxed,cover_pair. 'list' lists them."
rules = click.option("--rules", callback=_one_rules, help=_RULES_HELP, **_RULES)
several_rules = click.option(
    "--rules", callback=_every_rules, help=f"{_RULES_HELP} Repeat it to compare.", **_RULES
)
swaps = click.option(
    "--swaps", is_flag=True, help="First swap pyramid cards of a new deal, to make it worth playing."
)
time_limit = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="Leave a deal undecided if it takes longer."
)
memory_limit = click.option(
    "--memory-limit",
    type=click.IntRange(min=1),
    default=2000,
    show_default=True,
    callback=lambda _context, _option, megabytes: megabytes * MEGABYTE,
    metavar="MB",
    help="Leave a deal undecided if it takes more.",
)
workers = click.option(
    "--workers", type=int, metavar="N", help="Deals to solve at once.  [default: all cores]"
)
