"""A new picture of a game that is under way stands for all the moves that were not tapped in."""

from dataclasses import replace

from flask import Blueprint, url_for
from werkzeug import Response

from companion.web.patience.games import game_page
from companion.web.patience.pictures import first_look
from companion.web.patience.readings import read_picture
from companion.web.patience.saved import changing, played_game, saved_games
from companion.web.uploads import uploaded_picture
from pyramid_core import InputError
from pyramid_core.patience.follow.follower import Follower
from pyramid_core.patience.follow.opening import is_another_deal

blueprint = Blueprint("patience_catching_up", __name__)

OTHER_CARDS = "These are other cards, so a move here starts a new game. The last one is saved."
UNEXPLAINED = (
    "No fair moves lead from the saved game to this picture. Check the cards: a move here carries on from "
    "them as they lie."
)


@blueprint.post("/patience/games/<int:game_id>/picture")
def catch_up(game_id: int) -> Response:
    from vision.patience.photos import view_of

    saved = played_game(game_id)
    if saved.source == "screen":
        raise InputError("That game is played on the screen, so there is nothing to take a picture of.")
    reading, preview = read_picture(uploaded_picture(), saved.rules)
    view, game = view_of(reading.table), saved.replay()
    if is_another_deal(view, game.start):
        return first_look(reading, preview, OTHER_CARDS)
    follower = Follower.from_game(game)
    events, followed = follower.see(view), follower.game()
    if (follower.question and follower.question.blocks) or followed is None:
        return first_look(replace(reading, takes_over=game_id), preview, UNEXPLAINED)
    with changing(game_id):
        saved_games().save(game_id, followed)
    page = game_page(played_game(game_id), reading=reading, preview=preview, events=events)
    address = url_for("patience_games.show", game_id=game_id)
    return Response(page, mimetype="text/html", headers={"Content-Location": address})
