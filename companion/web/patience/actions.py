"""What a player can tell the follower. The photo page and the live page send the same forms."""

from collections.abc import Callable
from typing import TypeAlias

from flask import request

from companion.web.components.fields import read_place, whole_number
from pyramid_core import InputError
from pyramid_core.cards import parse_card
from pyramid_core.patience.follow import Follower, GameEvent

Action: TypeAlias = Callable[[Follower], list[GameEvent]]


def _play(follower: Follower) -> list[GameEvent]:
    """The move is its text, or the places of the cards that were tapped."""
    places = [read_place(place) for place in request.form.get("places", "").split()]
    return follower.take(*places) if places else follower.play(request.form.get("move", ""))


def _correct(follower: Follower) -> list[GameEvent]:
    place, _, depth = request.form.get("place", "").partition("-")
    if depth not in ("", *"123456789"):
        raise InputError("That is not a place on the table.")
    card = request.form.get("card", "")
    return follower.correct(read_place(place), None if card == "empty" else parse_card(card), int(depth or 0))


def _number(what: str) -> int:
    if (number := whole_number("number", what)) is None:
        raise InputError(f"{what} was left out.")
    return number


ACTIONS: dict[str, Action] = {
    "play": _play,
    "correct": _correct,
    "count": lambda follower: follower.count_stock(_number("The stock’s size")),
    "pass": lambda follower: follower.set_pass(_number("The pass")),
    "carry-on": Follower.carry_on,
    "from-hand": Follower.excuse,
    "undo": Follower.undo,
}
ANY_ACTION = f"<any({', '.join(map(repr, ACTIONS))}):action>"
"""For a route's address."""
