"""Words and figures that the poker templates ask for."""

from flask import Blueprint

from pyramid_core import poker
from pyramid_core.phrases import listed
from pyramid_core.poker.showdown.names import MAX_NAME

blueprint = Blueprint("poker_wording", __name__)
blueprint.record_once(lambda setup: setup.app.jinja_env.globals.update(longest_name=MAX_NAME))


@blueprint.app_template_global()
def bare(chips: int, money: poker.Money) -> str:
    """An amount for a form's field, without its currency."""
    return poker.Money("", money.chip).format(chips)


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
