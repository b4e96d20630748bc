"""Dealing a game on the screen, and the list of unfinished games."""

import secrets
from functools import partial

from flask import Blueprint, render_template, request
from werkzeug import Response

from companion.web.components.fields import whole_number
from companion.web.components.rules import chosen
from companion.web.confirming import confirm, is_confirmed
from companion.web.patience.saved import begun_once, in_progress, saved_games, saved_series, to_game
from companion.web.slow_work import ADVISERS, client_gone
from pyramid_core import InputError, patience
from pyramid_core.patience import Game, Rules
from pyramid_core.patience.analysis.difficulty import Difficulty

blueprint = Blueprint("patience", __name__, url_prefix="/patience")

RANDOM_DEALS = 10**9
PAGE_SIZE = 30
VERDICT_SECONDS = 5


@blueprint.get("/play")
def on_screen() -> str:
    latest = saved_games().latest()
    rules, preset = chosen(latest.chosen if latest else None)
    return render_template(
        "patience/on_screen.html",
        rules=rules,
        preset=preset,
        difficulties=patience.DIFFICULTIES,
        **in_progress(),
    )


@blueprint.get("/games")
def unfinished() -> str:
    games = saved_games()
    count = games.count_unfinished()
    skipped = min(whole_number("skip", "The number of games to skip") or 0, count)
    return render_template(
        "patience/unfinished.html",
        games=games.unfinished(limit=PAGE_SIZE, offset=skipped),
        count=count,
        skipped=skipped,
        page_size=PAGE_SIZE,
    )


@blueprint.post("/deals")
def deal() -> Response:
    rules, preset = chosen()
    typed = None if "random" in request.form else whole_number("number", "A deal’s number")
    number = 1 + secrets.randbelow(RANDOM_DEALS) if typed is None else typed
    is_to_be_winnable = "winnable" in request.form
    if is_to_be_winnable:
        with ADVISERS:
            number = _winnable_from(number, rules) if typed is None else _if_winnable(number, rules)
    series = saved_series().current()
    if (is_picked := typed is not None or is_to_be_winnable) and series and series.rules == rules:
        confirm("A deal that you pick does not count in your series. Play it all the same?")
    create = partial(
        saved_games().create,
        Game(patience.numbered_deal(number, rules)),
        source="screen",
        preset=preset,
        deal=number,
        in_series=not is_picked,
        may_end_deal=is_confirmed(),
    )
    return to_game(begun_once(create))


def _difficulty() -> Difficulty | None:
    asked = request.form.get("difficulty")
    return next((each for each in patience.DIFFICULTIES if each == asked), None)


def _winnable_from(number: int, rules: Rules) -> int:
    wanted = _difficulty()
    return patience.graded_deal(wanted, rules, number) if wanted else patience.winnable_deal(rules, number)


def _if_winnable(number: int, rules: Rules) -> int:
    """The number that was typed, if its deal is what the button promises."""
    dealt = patience.numbered_deal(number, rules)
    winnable = patience.solve(dealt, time_limit=VERDICT_SECONDS, cancel=client_gone()).winnable
    if not winnable:
        verdict = "could not be proved winnable" if winnable is None else "cannot be won"
        raise InputError(
            f"Deal {number} {verdict} under these rules. Clear the number to get one that can be won, "
            "or play it all the same with “Deal it”."
        )
    if (wanted := _difficulty()) and (found := patience.difficulty(dealt)) != wanted:
        raise InputError(
            f"Deal {number} can be won, but is {found or 'not graded'}. Clear the number, or choose Any."
        )
    return number
