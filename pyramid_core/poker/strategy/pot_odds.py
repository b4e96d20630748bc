"""Play from the cards alone: bet or fold against the pot odds, and flip whichever card misleads most."""

import random

from pyramid_core.poker.actions import Bet
from pyramid_core.poker.play.view import View
from pyramid_core.poker.strategy.equity import ROUGHLY, Equity, apparent_equity, equity
from pyramid_core.poker.strategy.options import BetAdvice, ComputerChoice, FlipAdvice
from pyramid_core.poker.strategy.wording import percent

# A chip that everyone matches pays for itself at an even share. But it is the better hands that call, and
# better ones still that bet first, so it takes this many even shares to bet, and to raise.
_TO_BET, _TO_RAISE = 1.15, 1.35


def needed(view: View) -> float:
    """The share at which a call breaks even, if no more bets come."""
    return view.to_call / (view.pot + view.to_call) if view.to_call else 0.0


def advise_bet(view: View, odds: Equity | None = None) -> BetAdvice:
    odds = odds or equity(view)
    share, even, price = odds.share, view.even_share, needed(view)
    expect = f"{percent(share)} of the pot to expect"
    if view.may_raise and share >= even * (_TO_RAISE if view.to_call else _TO_BET):
        reason = (
            f"{expect}, well above an even {percent(even)}: every chip that is called comes back with more."
        )
        return BetAdvice("raise" if view.to_call else "bet", reason, price, equity=odds)
    if not view.to_call:
        why_not = "too little to bet on" if view.may_raise else "and no bet can be made"
        return BetAdvice("check", f"{expect}, {why_not}. Staying in is free.", price, equity=odds)
    amount = view.money.format
    paying = f"paying {amount(view.to_call)} into a pot of {amount(view.pot)} needs {percent(price)}"
    if share >= price:
        return BetAdvice("call", f"{expect}, and {paying}.", price, equity=odds)
    return BetAdvice("fold", f"{expect}, but {paying}.", price, equity=odds)


def advise_flip(view: View) -> FlipAdvice:
    """The card that misleads the table most: a hand that is ahead hides it, and one that is behind boasts."""
    hidden = [place for place in range(6) if place not in view.flipped]
    share, even = equity(view, error=ROUGHLY).share, view.even_share
    looks = {place: apparent_equity(view, (*view.flipped, place), error=ROUGHLY).share for place in hidden}
    place = (min if share > even else max)(hidden, key=looks.__getitem__)
    card = view.pyramid.cards[place]
    if share > even:
        plan = f"This hand is ahead and wants callers, and {card.pretty} gives least away"
    else:
        plan = f"This hand is behind and wants a cheap ride, and {card.pretty} looks strongest"
    seeming = f"the table would put it at {percent(looks[place])}, when it has {percent(share)}"
    return FlipAdvice(place, card, f"{plan}: {seeming}.")


def bet_or_bluff(view: View, seed: int, bluffing: float) -> ComputerChoice:
    """`bluffing` is how often it bets a weak hand that looks strong heads-up; against more, less."""
    cards = view.cards_alone()
    odds = equity(cards, error=ROUGHLY)
    advice = advise_bet(cards, odds)
    whim = random.Random(f"{seed} {view.pyramid} {view.round}").random()
    if advice.action == "check" and view.may_raise and whim < bluffing / len(view.opponents):
        looks = apparent_equity(cards, view.flipped, error=ROUGHLY).share
        if looks > view.even_share > odds.share:
            reason = (
                f"A bluff: the cards on show suggest {percent(looks)}, when it has {percent(odds.share)}."
            )
            return ComputerChoice(Bet(view.name), reason)
    return ComputerChoice(
        next(action for action in view.legal_actions() if action.do == advice.action), advice.reason
    )
