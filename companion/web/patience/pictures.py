"""A photo or a screenshot begins a game, or stands for all the moves that were not tapped in."""

from collections.abc import Sequence
from functools import partial
from importlib import resources

from flask import Blueprint, request, url_for
from werkzeug import Response

from companion.live.photos import OtherRulesError, Shot, read_shot
from companion.store.saved_game import ChosenRules, SavedGame
from companion.web.components.rules import chosen, rules_name, rules_text
from companion.web.confirming import is_confirmed
from companion.web.errors import error_response
from companion.web.patience import table_games
from companion.web.patience.previews import Preview, as_jpeg, crop_of, current_previews
from companion.web.patience.saved import changing, played_game, saved_games
from companion.web.readers import read_apart
from companion.web.uploads import uploaded_picture
from pyramid_core import InputError
from pyramid_core.patience import Rules
from pyramid_core.patience.follow import Follower, GameEvent

blueprint = Blueprint("patience_pictures", __name__, url_prefix="/patience")


@blueprint.post("/pictures")
def begin() -> Response:
    return _begin(uploaded_picture(), chosen(), in_series=True)


@blueprint.post("/pictures/sample")
def begin_with_sample() -> Response:
    sample, choice, usual = resources.files("seeds") / "pictures" / "patience.jpg", chosen(), Rules()
    rules = choice.rules
    fits = (rules.rows, rules.piles, rules.face_down) == (usual.rows, usual.piles, usual.face_down)
    return _begin(sample.read_bytes(), choice if fits else ChosenRules.of(usual), in_series=False)


@blueprint.post("/games/<int:game_id>/picture")
def catch_up(game_id: int) -> Response:
    saved = played_game(game_id)
    if saved.source == "screen":
        raise InputError("That game is played on the screen, so there is nothing to take a picture of.")
    shot, jpeg = read_apart(_read, uploaded_picture(), saved.rules, under_way=True)
    with changing(game_id) as saved:
        now, events = table_games.tell(saved, partial(shot.show_to, insist="insist" in request.form))
    assert now, "a look takes no game away"
    return _page(now, shot, jpeg, events)


@blueprint.app_errorhandler(OtherRulesError)
def offer_rules(error: OtherRulesError) -> Response:
    """picture.js shows each offer as a button, which sends the picture again with these fields."""
    offers = [
        {"words": f"Play it as {rules_name(rules)}", "fields": {"rules": rules_text(rules)}}
        for rules in error.rules_that_fit
    ]
    if error.can_be_kept:
        offers.append({"words": "Keep my rules", "fields": {"insist": "yes"}})
    message = str(error)
    for rules in error.rules_that_fit:  # The reader spells them as the command line does.
        message = message.replace(f"'{rules}'", rules_name(rules))
    return error_response(message, 400, offers=offers)


def _begin(picture: bytes, choice: ChosenRules, *, in_series: bool) -> Response:
    shot, jpeg = read_apart(_read, picture, choice.rules, under_way=False)
    follower = Follower(choice.rules)
    shot.show_to(follower, insist="insist" in request.form)
    game_id = saved_games().create(
        follower, source="table", preset=choice.preset, in_series=in_series, may_end_deal=is_confirmed()
    )
    return _page(played_game(game_id), shot, jpeg)


def _read(picture: bytes, rules: Rules, *, under_way: bool) -> tuple[Shot, str]:
    from vision.pictures import load_picture

    pixels = load_picture(picture)
    shot = read_shot(pixels, rules, under_way=under_way)
    return shot, as_jpeg(pixels, crop_of(shot))


def _page(saved: SavedGame, shot: Shot, jpeg: str, news: Sequence[GameEvent] | None = None) -> Response:
    """The page itself, not a redirect to it: by the next request the picture is gone."""
    current_previews().keep(saved, Preview.of(shot, saved))
    address = url_for("patience_games.show", game_id=saved.id)
    page = table_games.page(saved, jpeg=jpeg, news=news)
    return Response(page, mimetype="text/html", headers={"Content-Location": address})
