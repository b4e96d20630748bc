"""After a game: whether it could have been won, where it turned, and how good each choice was."""

import functools
from collections.abc import Sequence

from flask import Blueprint, render_template, request
from werkzeug import Response

from companion.web.components.board import Tableau
from companion.web.components.fields import whole_number
from companion.web.patience.coaching import Coaching
from companion.web.patience.saved import played_game, saved_games, series_of, to_game
from companion.web.slow_work import ADVISERS, stop_if_client_gone
from pyramid_core import InputError, patience
from pyramid_core.patience import Game, Move, Position, Review
from pyramid_core.patience.analysis import coaching
from pyramid_core.patience.analysis.hindsight import in_hindsight
from pyramid_core.patience.analysis.reviews import is_new_deal

blueprint = Blueprint("patience_reviews", __name__, url_prefix="/patience/games/<int:game_id>")


@blueprint.get("/review")
def show(game_id: int) -> Response | str:
    """Steps through the game as it was played or, with `?win`, as it could have been won."""
    saved = played_game(game_id)
    if not (saved.is_finished and (saved.has_review or saved.damage)):  # Or it would give the stock away.
        return to_game(game_id)
    game = saved.replay()
    review, trouble = _review(game.start, game.moves)
    hindsight = in_hindsight(game)
    moves, positions = game.moves, game.positions
    fork, shows_win = None, False  # The fork is where the win leaves the game that was played.
    if review and review.line and hindsight:
        fork = len(moves) if review.turning_point is None else review.turning_point
        if shows_win := "win" in request.args:
            win = _played(hindsight[fork], review.line)
            moves, positions = moves[:fork] + win.moves, positions[:fork] + win.positions
    step = _step(moves, default=fork or 0)
    return render_template(
        "patience/review.html",
        saved=saved,
        series=series_of(saved),
        review=review,
        trouble=trouble,
        start_score=game.start.score,
        is_whole=is_new_deal(game.start),
        # Grading takes seconds, so the page first opens without, and then asks for its own step.
        coaching=_coaching(game.start, game.moves) if request.args else None,
        moves=moves,
        step=step,
        fork=fork,
        shows_win=shows_win,
        can_retry=hindsight is not None,
        board=Tableau.of(positions[step], moves[step] if step < len(moves) else None),
    )


@blueprint.post("/retry")
def retry(game_id: int) -> Response:
    """A new game on the screen, from where this one stood after `step` moves."""
    saved = played_game(game_id)
    game = saved.replay()
    hindsight = in_hindsight(game)
    if hindsight is None:
        raise InputError("That game cannot be dealt again, since some of its cards were never seen.")
    return to_game(saved_games().retry(saved, hindsight[_step(game.moves, default=0)]))


def _step(moves: Sequence[Move], *, default: int) -> int:
    step = whole_number("step", "The step")
    return default if step is None else min(step, len(moves))


def _played(start: Position, moves: Sequence[Move]) -> Game:
    game = Game(start)
    for move in moves:
        game.play(move)
    return game


@functools.lru_cache(maxsize=16)
def _review(start: Position, moves: tuple[Move, ...]) -> tuple[Review | None, str | None]:
    """The review, or why there can be none. It is cached because stepping through asks for it every time."""
    try:
        with ADVISERS:
            return patience.review(_played(start, moves)), None
    except InputError as error:
        return None, str(error)


@functools.lru_cache(maxsize=16)
def _coaching(start: Position, moves: tuple[Move, ...]) -> Coaching:
    judged = []
    with ADVISERS:
        for moment in coaching.moments(_played(start, moves)):
            stop_if_client_gone()
            judged.append(moment)
    return Coaching(tuple(judged))
