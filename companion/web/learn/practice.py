"""The practice table: one person against one to seven computer players."""

import secrets
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.web.access import open_to_guests
from companion.web.components.fields import whole_number
from companion.web.components.poker_board import PokerBoard, render_replay
from companion.web.components.poker_fields import LETTER_OF
from companion.web.learn.practice_hand import HERO, MIXED, STACK, PracticeHand, advice_for
from companion.web.slow_work import ADVISERS
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Arrange, Flip
from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.strategy.computer import STYLES
from pyramid_core.poker.strategy.wording import amount

blueprint = Blueprint("practice", __name__, url_prefix="/poker/practice")


@blueprint.get("")
@open_to_guests
def set_up() -> str:
    return render_template(
        "learn/practice.html", most_players=MAX_PLAYERS, hero=HERO, stack=STACK, styles=STYLES, mixed=MIXED
    )


@blueprint.post("")
@open_to_guests
def sit_down() -> Response:
    opponents = whole_number("opponents", "The number of opponents") or 0
    deal, against = whole_number("deal", "The deal") or 6, request.form.get("against", "expert")
    return _carry_on(PracticeHand.first(opponents, deal, _new_seed(), against))


@blueprint.get("/table")
@open_to_guests
def table() -> str:
    practice = PracticeHand.from_fields(request.args)
    practice.let_computers_play()
    hand = practice.game.hand
    return render_template(
        "learn/practice_table.html",
        practice=practice,
        board=PokerBoard.of(practice.game, seeing=[HERO]),
        hero=HERO,
        bet_letters=LETTER_OF,
        **(_advice(poker.View.on_turn(hand)) if hand else _report(practice)),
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
@ADVISERS
def replay() -> str:
    practice = PracticeHand.from_fields(request.args)
    if practice.game.hand:
        raise InputError("a hand can be stepped through once it is over")

    def explain(hand: poker.Hand, action: poker.Action) -> str:
        if hand.turn != HERO:
            return practice.choice_in(hand).reason
        view = poker.View.on_turn(hand)
        grade = advice_for(view).grade(action)
        if not grade.loss:
            return f"A good choice. {grade.reason if grade.best == action else ''}"
        cost = amount(grade.loss, view.money)
        return f"That gave up about {cost}. Better: {_in_words(view, grade.best)}. {grade.reason}"

    title = f"Practice hand {practice.start.hands_played + 1}"
    back = _address(".table", practice)
    return render_replay(
        practice.start, practice.game.actions, "learn/replay.html", title=title, back=back, explain=explain
    )


def _new_seed() -> int:
    return secrets.randbelow(10**9)


def _carry_on(practice: PracticeHand) -> Response:
    practice.let_computers_play()
    return redirect(_address(".table", practice), 303)


def _address(endpoint: str, practice: PracticeHand) -> str:
    fields: dict[str, Any] = {name: value for name, value in practice.fields.items() if value}
    return url_for(endpoint, **fields)


def _advice(view: poker.View) -> dict[str, Any]:
    advice = advice_for(view)
    return {"advice": advice, "verdict": _in_words(view, advice.action)}


def _report(practice: PracticeHand) -> dict[str, Any]:
    grades = practice.grades()
    graded = [
        {
            "title": "Your pyramid"
            if view.phase == "arrange"
            else f"Round {view.round}: {_in_words(view, grade.action)}",
            "better": _in_words(view, grade.best),
            "loss": grade.loss,
            "reason": grade.reason,
            "is_advised": grade.action == grade.best or view.phase == "arrange",
        }
        for view, grade in grades
    ]
    return {"graded": graded, "tally": practice.tally.after(grade for _, grade in grades)}


def _in_words(view: poker.View, action: poker.Action) -> str:
    if isinstance(action, Arrange):
        return "lay it like this"
    return f"flip {view.pyramid.cards[action.place].pretty}" if isinstance(action, Flip) else action.do
