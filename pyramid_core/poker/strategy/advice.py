"""What to do in a hand and why, and the grade of what was done."""

from dataclasses import replace
from typing import NamedTuple, cast

from pyramid_core.errors import InputError, require
from pyramid_core.poker.actions import Action, Arrange, Flip, IllegalAction
from pyramid_core.poker.play.rules import ROUNDS
from pyramid_core.poker.play.view import View
from pyramid_core.poker.ranking.pyramid import Pyramid
from pyramid_core.poker.strategy import pot_odds, wording
from pyramid_core.poker.strategy.arrangement import arrange
from pyramid_core.poker.strategy.equity import Equity, equity
from pyramid_core.poker.strategy.options import BetAdvice, BetName, FlipAdvice, Option, drawn, mixed
from pyramid_core.poker.strategy.reading import read_and_appraise, read_cards_alone
from pyramid_core.poker.strategy.situation import dice_for, flip_worths, situation_of
from pyramid_core.poker.strategy.stored import BET_TEMPERATURE, FLIP_TEMPERATURE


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
