"""What to do in a hand, and why: bet or fold against the pot odds, and which card to flip."""

from dataclasses import dataclass
from typing import Literal

from pyramid_core.cards import Card
from pyramid_core.errors import InputError, require
from pyramid_core.poker.play.view import View
from pyramid_core.poker.strategy.equity import Equity, apparent_equity, equity

# A chip that everyone matches pays for itself at an even share. But it is the better hands that call, and
# better ones still that bet first, so it takes this many even shares to bet, and to raise.
_TO_BET, _TO_RAISE = 1.15, 1.35
ROUGHLY = 0.02  # an error that will do for choosing


@dataclass(frozen=True, slots=True)
class BetAdvice:
    action: Literal["fold", "check", "call", "bet", "raise"]
    reason: str
    needed: float  # the pot odds: the share at which a call breaks even


@dataclass(frozen=True, slots=True)
class FlipAdvice:
    place: int
    card: Card
    reason: str


def advise_bet(view: View, odds: Equity | None = None) -> BetAdvice:
    """Fold, check, call, bet or raise. `odds` saves working out `equity(view)` again."""
    share, even = (odds or equity(view)).share, view.even_share
    needed = view.to_call / (view.pot + view.to_call) if view.to_call else 0.0
    expect = f"{percent(share)} of the pot to expect"
    if view.may_raise and share >= even * (_TO_RAISE if view.to_call else _TO_BET):
        reason = (
            f"{expect}, well above an even {percent(even)}: every chip that is called comes back with more."
        )
        return BetAdvice("raise" if view.to_call else "bet", reason, needed)
    if not view.to_call:
        why_not = "too little to bet on" if view.may_raise else "and no bet can be made"
        return BetAdvice("check", f"{expect}, {why_not}. Staying in is free.", needed)
    amount = view.money.format
    price = f"paying {amount(view.to_call)} into a pot of {amount(view.pot)} needs {percent(needed)}"
    if share >= needed:
        return BetAdvice("call", f"{expect}, and {price}.", needed)
    return BetAdvice("fold", f"{expect}, but {price}.", needed)


def advise_flip(view: View, odds: Equity | None = None) -> FlipAdvice:
    """The card that misleads the table most: a hand that is ahead hides it, and one that is behind boasts."""
    require(view, View, "view")
    hidden = [place for place in range(6) if place not in view.flipped]
    if not hidden:
        raise InputError("all six cards are already face up (K3)")
    if len(hidden) == 1:
        return FlipAdvice(hidden[0], view.pyramid.cards[hidden[0]], "It is the only card left.")

    share, even = (odds or equity(view, error=ROUGHLY)).share, view.even_share
    looks = {place: apparent_equity(view, (*view.flipped, place), error=ROUGHLY).share for place in hidden}
    place = (min if share > even else max)(hidden, key=looks.__getitem__)
    card = view.pyramid.cards[place]
    if share > even:
        plan = f"This hand is ahead and wants callers, and {card.pretty} gives least away"
    else:
        plan = f"This hand is behind and wants a cheap ride, and {card.pretty} looks strongest"
    seeming = f"the table would put it at {percent(looks[place])}, when it has {percent(share)}"
    return FlipAdvice(place, card, f"{plan}: {seeming}.")


def percent(share: float) -> str:
    """A share to the nearest point, which is as fine as the estimates are."""
    return "under 1%" if share < 0.005 else "over 99%" if share >= 0.995 else f"{share:.0%}"
