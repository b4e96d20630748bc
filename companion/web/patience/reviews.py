"""After a game: whether it could have been won, where it turned, and every move again."""

import functools

from flask import Blueprint, render_template
from werkzeug import Response

from companion.web.patience.board import Board
from companion.web.patience.forms import whole_number
from companion.web.patience.saved import played_game, saved_games, series_of, to_game
from companion.web.storage import current_database
from pyramid_core import InputError, patience
from pyramid_core.patience import Game, Position

blueprint = Blueprint("patience_reviews", __name__, url_prefix="/patience/games/<int:game_id>")


@blueprint.get("/review")
def show(game_id: int) -> Response | str:
    saved = played_game(game_id)
    if not saved.is_finished:  # A review would give the stock away.
        return to_game(game_id)
    game = saved.replay()
    review, trouble = _review(game.start, tuple(saved.moves))
    turning_point = review.turning_point if review else None
    step = _step(game, default=turning_point or 0)
    move = game.moves[step] if step < len(game.moves) else None
    return render_template(
        "patience/review.html",
        saved=saved,
        game=game,
        review=review,
        trouble=trouble,
        step=step,
        move=move,
        board=Board.of(game.positions[step], move),
        series=series_of(saved),
    )


@blueprint.post("/retry")
def retry(game_id: int) -> Response:
    """A new game on the screen, with this one's deal and its first `step` moves."""
    saved = played_game(game_id)
    game = saved.replay()
    if not game.start.is_known:
        raise InputError("That game cannot be dealt again, since its stock was not known.")
    for _ in game.moves[_step(game, default=0) :]:
        game.undo()
    with current_database().write():
        again = saved_games().create(game, source="screen", deal=saved.deal, in_series=False)
        saved_games().note_help(again)
    return to_game(again)


def _step(game: Game, *, default: int) -> int:
    step = whole_number("step", "The step")
    return default if step is None else min(step, len(game.moves))


@functools.lru_cache(maxsize=16)
def _review(start: Position, moves: tuple[str, ...]) -> "tuple[patience.Review | None, str | None]":
    """The review, or why there can be none. It is cached because stepping through asks for it every time."""
    game = Game(start)
    for move in moves:
        game.play(move)
    try:
        return patience.review(game), None
    except InputError as error:
        return None, str(error)
