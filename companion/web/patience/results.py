"""The log of finished games, for each rule set."""

from flask import Blueprint, render_template

from companion.web.components.fields import whole_number
from companion.web.components.rules import chosen_rules
from companion.web.patience.saved import saved_games

blueprint = Blueprint("patience_results", __name__, url_prefix="/patience/results")

PAGE_SIZE = 30


@blueprint.get("")
def index() -> str:
    games = saved_games()
    tallies = games.tallies()
    rules = chosen_rules(tallies[0].rules if tallies else None)
    tally = next((tally for tally in tallies if tally.rules == rules), None)
    skipped = min(whole_number("skip", "The number of games to skip") or 0, tally.played if tally else 0)
    return render_template(
        "patience/results.html",
        tallies=tallies,
        tally=tally,
        log=games.finished(rules, limit=PAGE_SIZE, offset=skipped),
        unreadable=games.finished(None, limit=PAGE_SIZE),
        skipped=skipped,
        page_size=PAGE_SIZE,
    )
