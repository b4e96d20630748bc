"""Computer players. They follow the advice, bluff now and then, and say why."""

import random
from typing import NamedTuple

from pyramid_core.cards import Card
from pyramid_core.errors import require
from pyramid_core.phrases import listed
from pyramid_core.poker.actions import Action, Arrange, Bet, Flip, IllegalAction
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.view import View
from pyramid_core.poker.ranking.pyramid import ROWS
from pyramid_core.poker.strategy.advice import ROUGHLY, advise_bet, advise_flip, percent
from pyramid_core.poker.strategy.arrangement import arrange
from pyramid_core.poker.strategy.equity import apparent_equity, equity


class Choice(NamedTuple):
    """The reason gives the hand away. `Table.narrate` has what the other players may hear."""

    action: Action
    reason: str


def computer_choice(hand: Hand, *, seed: int = 0, bluffing: float = 0.3) -> Choice:
    """What a computer would do for the player on turn. The same hand and seed give the same choice.

    `bluffing` is how often it bets a weak hand that looks strong, against one opponent; against more, less.
    """
    require(hand, Hand, "hand")
    name = hand.turn
    if name is None or not hand.knows_cards:
        raise IllegalAction("a computer can play only a turn in a hand that was dealt with cards")
    if hand.phase == "arrange":
        return _arranged(name, hand.seat(name).dealt, len(hand.seats))
    view = View.of(hand, name)
    if hand.phase == "flip":
        flip = advise_flip(view)
        return Choice(Flip(name, flip.place), flip.reason)

    odds = equity(view, error=ROUGHLY)
    advice = advise_bet(view, odds)
    whim = random.Random(f"{seed} {view.pyramid} {hand.round}").random()
    if advice.action == "check" and view.may_raise and whim < bluffing / len(view.opponents):
        looks = apparent_equity(view, view.flipped, error=ROUGHLY).share
        if looks > view.even_share > odds.share:
            reason = (
                f"A bluff: the cards on show suggest {percent(looks)}, when it has {percent(odds.share)}."
            )
            return Choice(Bet(name), reason)
    return Choice(
        next(action for action in hand.legal_actions() if action.do == advice.action), advice.reason
    )


def _arranged(name: str, dealt: tuple[Card, ...], players: int) -> Choice:
    best = arrange(dealt, players, runners_up=0)
    chances = listed(
        f"{percent(chance)} for the {row}" for row, chance in zip(ROWS, best.chances, strict=True)
    )
    burning = f", burning {listed(card.pretty for card in best.burnt)}," if best.burnt else ""
    return Choice(Arrange(name, best.pyramid), f"{best.pyramid.pretty}{burning} has {chances}.")
