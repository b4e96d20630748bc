"""A hand between four computer players, to step through with every card and every reason on show."""

import functools

from flask import Blueprint, url_for

from companion.web.access import open_to_guests
from companion.web.components.fields import whole_number
from companion.web.components.poker_board import render_replay
from companion.web.learn.practice_hand import COMPUTERS, STACK
from companion.web.slow_work import ADVISERS
from pyramid_core import poker

blueprint = Blueprint("demo", __name__)

START = poker.Table.start(dict.fromkeys(COMPUTERS[:4], STACK))
FIRST_SEED = 0


@blueprint.get("/poker/demo")
@open_to_guests
@ADVISERS
def show() -> str:
    number = whole_number("hand", "The hand’s number") or 1
    seed = FIRST_SEED + number - 1
    return render_replay(
        START,
        _played(seed),
        "learn/demo.html",
        title="Watch a hand",
        back=url_for(".show", hand=number + 1),
        explain=lambda hand, _: poker.computer_choice(hand, seed=seed).reason,
    )


@functools.lru_cache(maxsize=16)
def _played(seed: int) -> tuple[poker.Action, ...]:
    game = poker.Game(START)
    game.play(START.shuffled_deal(seed))
    while game.hand:
        game.play(poker.computer_choice(game.hand, seed=seed).action)
    return game.actions
