"""Grades a choice in chips, on what the player could see and not on how the hand came out."""

from typing import NamedTuple

from pyramid_core.errors import require
from pyramid_core.poker.actions import Action, Arrange, IllegalAction
from pyramid_core.poker.play.rules import ROUNDS
from pyramid_core.poker.play.view import View
from pyramid_core.poker.ranking.pyramid import Pyramid
from pyramid_core.poker.strategy import wording
from pyramid_core.poker.strategy.advice import advise_bet, advise_flip
from pyramid_core.poker.strategy.arrangement import arrange
from pyramid_core.poker.strategy.equity import equity
from pyramid_core.poker.strategy.options import Option

_PART_OF_THE_MIX = 0.1  # a choice that the strategy makes this often is no mistake
_SAME_SHARE = 0.01  # two layouts closer than this are within their estimates' errors


class Grade(NamedTuple):
    """`loss` is the chips that `action` gave up beside the `best`, and 0 for a choice that is as good."""

    action: Action
    best: Action
    loss: float
    reason: str


def grade(view: View, action: Action) -> Grade:
    """Grades what the player on turn did, given their view from before it."""
    require(view, View, "view")
    if isinstance(action, Arrange) and (view.phase, view.turn, action.player) == (
        "arrange",
        view.name,
        view.name,
    ):
        return _arrangement(view, action)
    if view.phase == "arrange" or action not in view.legal_actions():
        raise IllegalAction(f"{action!r} is not a choice that this view has")
    if view.phase == "flip":
        flip = advise_flip(view)
        if not flip.options:
            return Grade(action, action, 0.0, flip.reason)
        return _among(flip.options, action, wording.flip_reason(view, flip.options, flip.options[0].action))
    advice = advise_bet(view)
    return _among(advice.options, action, advice.reason)


def _among(options: tuple[Option, ...], action: Action, reason: str) -> Grade:
    """The one legal action that is never an option is a fold with nothing to call, which is worth 0."""
    chosen = next((option for option in options if option.action == action), Option(action, 0.0, 0.0))
    loss = 0.0 if chosen.frequency >= _PART_OF_THE_MIX else max(0.0, options[0].worth - chosen.worth)
    return Grade(action, options[0].action, loss, reason)


def _arrangement(view: View, action: Arrange) -> Grade:
    """The share given up, of a pot in which everyone pays the ante and one bet a round."""
    laid, best = Pyramid.of(action.pyramid), arrange(view.dealt, view.players, runners_up=0).pyramid
    if not set(laid.cards) <= set(view.dealt):
        raise IllegalAction(f"{view.name} was not dealt {laid.pretty}")
    share, most = (
        equity(
            View(pyramid, view.opponents, burnt=[card for card in view.dealt if card not in pyramid.cards])
        ).share
        for pyramid in (laid, best)
    )
    if laid.ranks == best.ranks or most - share < _SAME_SHARE:
        return Grade(
            action,
            action,
            0.0,
            f"It can expect {wording.percent(share)} of the pot, and no layout does clearly better.",
        )
    each = view.rules.ante + sum(map(view.rules.bet_in, range(1, ROUNDS)))
    pot = sum(min(each, seat.stack + seat.paid) for seat in view.seats)
    reason = (
        f"{best.pretty} can expect {wording.percent(most)} of the pot, and yours {wording.percent(share)}. "
        f"With one bet in each round the pot comes to {view.money.format(pot)}."
    )
    return Grade(action, Arrange(view.name, best), (most - share) * pot, reason)
