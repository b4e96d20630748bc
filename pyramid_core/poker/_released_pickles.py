"""Lets the first release's pickles load. They name modules that have since moved, and lack later fields."""

import sys
from collections.abc import Callable
from dataclasses import fields, replace
from types import ModuleType
from typing import Any

from pyramid_core.poker.play.betting import Betting
from pyramid_core.poker.play.game import Game
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.roster import Player
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.play.seating import HandSeat
from pyramid_core.poker.play.table import Table
from pyramid_core.poker.play.view import View
from pyramid_core.poker.ranking.pyramid import Pyramid
from pyramid_core.poker.ranking.rows import rank_of_strength
from pyramid_core.poker.showdown.payments import Payment
from pyramid_core.poker.showdown.ruling import Pot, Ruling, Third
from pyramid_core.poker.showdown.settlement import Seat, Unseen
from pyramid_core.poker.strategy.arrangement import Arrangement
from pyramid_core.poker.strategy.equity import Equity
from pyramid_core.poker.strategy.options import BetAdvice, ComputerChoice, FlipAdvice


def register_released_modules() -> None:
    """Puts each class where `pickle` will look for it. `actions` and `money` have not moved."""
    released: dict[str, list[Any]] = {
        "advice": [_upgrading(BetAdvice), _upgrading(FlipAdvice)],
        "arrangement": [Arrangement],
        "betting": [_upgrading(Betting)],
        "computer": [ComputerChoice],
        "game": [_upgrading(Game, _restore_game)],
        "hand": [_upgrading(Hand, _restore_hand)],
        "odds": [Equity],
        "payments": [Payment],
        "pyramid": [Pyramid],
        "roster": [_upgrading(Player)],
        "rows": [rank_of_strength],
        "rules": [_upgrading(Rules)],
        "ruling": [Pot, Ruling, Third],
        "seating": [HandSeat],
        "showdown": [Seat, Unseen],  # a package now, which only gains these names
        "table": [Table],
        "view": [_upgrading(View)],
    }
    for stem, members in released.items():
        name = f"pyramid_core.poker.{stem}"
        module = sys.modules.setdefault(name, ModuleType(name))
        vars(module).update((member.__name__, member) for member in members)


def _restore_fields(instance: Any, values: list[Any], **later: object) -> None:
    """The released fields come first in each class, and the rest have defaults."""
    instance.__init__(**dict(zip((field.name for field in fields(instance)), values, strict=False)), **later)


def _restore_hand(hand: Hand, values: list[Any]) -> None:
    rules, seats, phase, round_number, ruling, betting = values
    betting = replace(betting, size=rules.bet if phase == "bet" else 0)
    is_unplayed = phase in ("arrange", "flip") and not any(seat.flips or seat.folded for seat in seats)
    _restore_fields(hand, [rules, seats, phase, round_number, ruling, betting], knows_history=is_unplayed)


def _restore_game(game: Game, state: dict[str, Any]) -> None:
    """Its actions give each hand in play its history. No finished hand is ruled on again."""
    tables = state["_tables"]
    for at, action in enumerate(state["_actions"], start=1):
        if tables[at].hand:
            tables[at] = tables[at - 1].apply(action)
    vars(game).update(state)


def _upgrading(cls: type, restore: Callable[[Any, Any], None] = _restore_fields) -> type:
    """A subclass whose instances turn into a `cls` when they are given the released state."""

    def set_state(instance: object, state: object) -> None:
        object.__setattr__(instance, "__class__", cls)
        restore(instance, state)

    return type(cls.__name__, (cls,), {"__slots__": (), "__setstate__": set_state})
