"""The practice table: one person against one to seven computer players."""

import secrets

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.web.access import open_to_guests
from companion.web.learn.board import Board
from companion.web.learn.practice_hand import HERO, STACK, PracticeHand
from companion.web.learn.replay import render_replay
from companion.web.patience.forms import whole_number
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Arrange, Flip
from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.strategy.equity import ROUGHLY

blueprint = Blueprint("practice", __name__, url_prefix="/poker/practice")


@blueprint.get("")
@open_to_guests
def set_up() -> str:
    return render_template("learn/practice.html", most_players=MAX_PLAYERS, hero=HERO, stack=STACK)


@blueprint.post("")
@open_to_guests
def sit_down() -> Response:
    opponents = whole_number("opponents", "The number of opponents") or 0
    return _carry_on(PracticeHand.first(opponents, whole_number("deal", "The deal") or 6, _new_seed()))


@blueprint.get("/table")
@open_to_guests
def table() -> str:
    practice = PracticeHand.from_fields(request.args)
    practice.let_computers_play()
    hand = practice.game.hand
    advice = poker.computer_choice(hand, bluffing=0) if hand else None
    view = poker.View.of(hand, HERO) if hand and hand.phase != "arrange" else None
    return render_template(
        "learn/practice_table.html",
        practice=practice,
        board=Board.of(practice.game, seeing=[HERO]),
        hero=HERO,
        advice=advice,
        verdict=_in_words(hand, advice.action) if hand and advice else "",
        odds=view and poker.equity(view, error=ROUGHLY),
    )


@blueprint.post("/table")
@open_to_guests
def move() -> Response:
    practice = PracticeHand.from_fields(request.form)
    if "next" in request.form:
        return _carry_on(practice.next_hand(_new_seed()))
    practice.play(request.form.get("move", ""))
    return _carry_on(practice)


@blueprint.get("/replay")
@open_to_guests
def replay() -> str:
    practice = PracticeHand.from_fields(request.args)
    if practice.game.hand:
        raise InputError("a hand can be stepped through once it is over")

    def explain(hand: poker.Hand, action: poker.Action) -> str:
        if hand.turn != HERO:
            return poker.computer_choice(hand, seed=practice.seed).reason
        advice = poker.computer_choice(hand, bluffing=0)
        same = _effect(action) == _effect(advice.action)
        return f"{'As advised' if same else f'Advice: {_in_words(hand, advice.action)}'}. {advice.reason}"

    title = f"Practice hand {practice.start.hands_played + 1}"
    back = _address(".table", practice)
    return render_replay(practice.start, practice.game.actions, title=title, back=back, explain=explain)


def _new_seed() -> int:
    return secrets.randbelow(10**9)


def _carry_on(practice: PracticeHand) -> Response:
    practice.let_computers_play()
    return redirect(_address(".table", practice), 303)


def _address(endpoint: str, practice: PracticeHand) -> str:
    return url_for(endpoint, game=practice.fields["game"], moves=practice.fields["moves"] or None)


def _effect(action: poker.Action) -> object:
    """Two pyramids are the same play if their rows rank the same."""
    return poker.Pyramid.of(action.pyramid).ranks if isinstance(action, Arrange) else action


def _in_words(hand: poker.Hand, action: poker.Action) -> str:
    if isinstance(action, Arrange):
        return "lay it like this"
    if isinstance(action, Flip) and (pyramid := hand.seat(action.player).pyramid):
        return f"flip {pyramid.cards[action.place].pretty}"
    return action.do
