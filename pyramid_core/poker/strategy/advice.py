"""What to do in a hand, and why: by the strategy or, given the cards alone, by the pot odds."""

from dataclasses import replace
from typing import cast

from pyramid_core.errors import InputError, require
from pyramid_core.poker.actions import Flip
from pyramid_core.poker.play.view import View
from pyramid_core.poker.strategy import pot_odds, wording
from pyramid_core.poker.strategy.equity import Equity
from pyramid_core.poker.strategy.options import BetAdvice, BetName, FlipAdvice, Option, drawn, mixed
from pyramid_core.poker.strategy.reading import read_and_appraise, read_cards_alone
from pyramid_core.poker.strategy.situation import dice_for, flip_worths, situation_of
from pyramid_core.poker.strategy.stored_policy import BET_TEMPERATURE, FLIP_TEMPERATURE


def advise_bet(view: View, odds: Equity | None = None) -> BetAdvice:
    """Fold, check, call, bet or raise. `odds` is `equity(view)`, if that is the share to be stated."""
    require(view, View, "view")
    if (view.turn, view.phase) != (view.name, "bet"):
        return pot_odds.advise_bet(view, odds)
    reading, appraisal = read_and_appraise(view)
    reading = replace(reading, equity=odds or reading.equity)
    options = mixed(appraisal.worths, BET_TEMPERATURE * view.rules.bet_in(view.round))
    reasons = (
        wording.reading_of(view, reading, read_cards_alone(view)),
        wording.verdict(view, options, reading.equity.share),
    )
    best = cast(BetName, options[0].action.do)
    return BetAdvice(best, " ".join(reasons), pot_odds.needed(view), options, appraisal.error, reading.equity)


def advise_flip(view: View, *, seed: int = 0) -> FlipAdvice:
    """The next card to turn up. It is drawn from the strategy's mix, since always the best is a tell."""
    require(view, View, "view")
    hidden = [place for place in range(6) if place not in view.flipped]
    if not hidden:
        raise InputError("all six cards are already face up (K3)")
    if len(hidden) == 1:
        return FlipAdvice(hidden[0], view.pyramid.cards[hidden[0]], "It is the only card left.")
    if not view.seats:
        return pot_odds.advise_flip(view)
    options = flip_options(view)
    if not options:
        return FlipAdvice(
            hidden[0], view.pyramid.cards[hidden[0]], "The betting is over, so any card will do."
        )
    flip = cast(Flip, drawn(options, dice_for(view, seed)))
    return FlipAdvice(
        flip.place, view.pyramid.cards[flip.place], wording.flip_reason(view, options, flip), options
    )


def flip_options(view: View) -> tuple[Option, ...]:
    """The strategy's mix of flips; none once no more betting can come."""
    situation = situation_of(view)
    if not situation.is_open or view.phase in ("showdown", "over"):
        return ()
    worths = flip_worths(view, situation)
    from_best = {flip: worth - max(worths.values()) for flip, worth in worths.items()}
    return mixed(from_best, FLIP_TEMPERATURE * view.rules.bet_in(view.round))
