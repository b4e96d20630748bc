"""Words and figures that the poker templates ask for."""

from collections.abc import Iterable

from flask import Blueprint

from pyramid_core import poker
from pyramid_core.phrases import listed
from pyramid_core.poker.showdown.names import MAX_NAME

_PHONE_CHARACTERS = 34  # across a panel, 390 px wide
_HEADING_CHARACTERS = 5

blueprint = Blueprint("poker_wording", __name__)
blueprint.record_once(lambda setup: setup.app.jinja_env.globals.update(longest_name=MAX_NAME))


@blueprint.app_template_global()
def bare(chips: int, money: poker.Money) -> str:
    """An amount for a form's field, with neither its currency nor a mark that could be misread."""
    return poker.Money("", money.chip).format(chips).replace(",", "")


@blueprint.app_template_global()
def figures_class(names: Iterable[str], amounts: Iterable[int], money: poker.Money, columns: int) -> str:
    """Where a name and its figures do not fit side by side on a phone, the name gets a line of its own."""
    widest = max(len(money.format(chips, signed=True)) for chips in (1, *amounts))
    width = max(map(len, names)) + columns * (max(widest, _HEADING_CHARACTERS) + 1)
    return "figures crowded" if width > _PHONE_CHARACTERS else "figures"


@blueprint.app_template_filter()
def outcome(table: poker.Table) -> str:
    """Who won a finished game."""
    best = max(table.nets.values())
    ahead = [name for name, net in table.nets.items() if net == best]
    if not best:
        return "All square"
    if table.winner in ahead:
        return f"{table.winner} wins"
    return f"{listed(ahead)} {'finishes' if len(ahead) == 1 else 'finish'} ahead"
