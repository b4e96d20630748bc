"""A game with real cards, followed by taps and photos."""

from collections.abc import Sequence

from flask import redirect, render_template, url_for
from werkzeug import Response

from companion.live.outlook import Outlook
from companion.store.saved_game import SavedGame
from companion.web.components.board import Tableau
from companion.web.components.rules import chosen
from companion.web.confirming import is_confirmed
from companion.web.patience.actions import ACTIONS, Action
from companion.web.patience.previews import current_previews
from companion.web.patience.saved import changing, saved_games, series_of, to_game
from pyramid_core import InputError
from pyramid_core.patience.follow import GameEvent

_OUTDATE_THE_PHOTO = ("play", "undo")


def page(saved: SavedGame, *, jpeg: str | None = None, news: Sequence[GameEvent] | None = None) -> str:
    outlook = Outlook.of(saved.follow())
    assert outlook, "a saved game has a position"
    return render_template(
        "patience/table_game.html",
        saved=saved,
        series=series_of(saved),
        outlook=outlook,
        board=Tableau.followed(outlook, advising=not saved.is_finished),
        preview=current_previews().of(saved),
        jpeg=jpeg,
        news=news,
    )


def act(game_id: int, action: str) -> Response:
    with changing(game_id) as saved:
        now, _ = tell(saved, ACTIONS[action])
    if now is None:
        return redirect(url_for("patience.index"), 303)
    if action not in _OUTDATE_THE_PHOTO:
        current_previews().carry_over(saved, now)
    return to_game(now.id)


def change_rules(game_id: int) -> Response:
    rules, preset = chosen()
    with changing(game_id) as saved:
        if saved.series or saved.source == "screen":
            raise InputError("A deal of a series, or on the screen, keeps the rules that it was dealt under.")
        now, _ = tell(saved, lambda follower: follower.change_rules(rules), preset=preset)
    current_previews().carry_over(saved, now or saved)
    return to_game(game_id)


def tell(
    saved: SavedGame, action: Action, *, preset: str | None = None
) -> tuple[SavedGame | None, list[GameEvent]]:
    """Saves what the follower makes of it. Another deal is another game, and leaves this one as it is."""
    games, follower = saved_games(), saved.follow()
    deals, game_id = follower.deals, saved.id
    events = action(follower)
    if follower.position is None:  # Its one photo was undone.
        games.delete(game_id)
    elif follower.deals == deals:
        usual = saved.preset if follower.rules == saved.rules else follower.rules.preset
        games.save(game_id, follower, preset=preset or usual)
    else:
        games.set_aside(saved)
        game_id = games.create(follower, source="table", preset=saved.preset, may_end_deal=is_confirmed())
    return games.get(game_id), events
