"""What to do in a hand and why, and the grade of what was done."""

from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from pyramid_core.cards import Card
from pyramid_core.errors import InputError, require
from pyramid_core.poker.actions import Action, Arrange, Flip, IllegalAction
from pyramid_core.poker.play.rules import ROUNDS
from pyramid_core.poker.play.view import View
from pyramid_core.poker.ranking.pyramid import Pyramid
from pyramid_core.poker.strategy import pot_odds, wording
from pyramid_core.poker.strategy.arrangement import Arrangement, arrange
from pyramid_core.poker.strategy.equity import Equity, equity
from pyramid_core.poker.strategy.options import BetAdvice, BetName, FlipAdvice, Option, drawn, mixed
from pyramid_core.poker.strategy.reading import read_and_appraise, read_cards_alone
from pyramid_core.poker.strategy.situation import dice_for, flip_worths, situation_of
from pyramid_core.poker.strategy.stored import BET_TEMPERATURE, FLIP_TEMPERATURE

_SAME_SHARE = 0.01  # two layouts closer than this are within their estimates' errors


class Grade(NamedTuple):
    """`loss` is the chips that `action` gave up, or 0 for a good one. `best` and `reason` are the advice."""

    action: Action
    best: Action
    loss: float
    reason: str


@dataclass(frozen=True)
class TurnAdvice:
    """The advice for a turn of any kind. Grades come from its own figures, so it never marks itself down."""

    view: View
    action: Action
    reason: str
    options: tuple[Option, ...] = ()
    bet: BetAdvice | None = None

    def grade(self, action: Action) -> Grade:
        """Whatever the strategy's mix includes is a good choice."""
        view = self.view
        if view.phase == "arrange" and isinstance(action, Arrange) and action.player == view.name:
            return self._grade_layout(action)
        if view.phase == "arrange" or action not in view.legal_actions():
            raise IllegalAction(f"{action!r} is not a choice that this view has")
        # The one legal action that is never an option is a fold with nothing to call, which is worth 0.
        chosen = next((each for each in self.options if each.action == action), Option(action, 0.0, 0.0))
        is_good = chosen.frequency or not self.options
        return Grade(
            action, self.action, 0.0 if is_good else self.options[0].worth - chosen.worth, self.reason
        )

    def _grade_layout(self, action: Arrange) -> Grade:
        """The share given up, of a pot in which everyone pays the ante and one bet a round."""
        view, laid = self.view, Pyramid.of(action.pyramid)
        best = Pyramid.of(cast(Arrange, self.action).pyramid)
        if not set(laid.cards) <= set(view.dealt):
            raise IllegalAction(f"{view.name} was not dealt {laid.pretty}")
        if laid.ranks == best.ranks:
            return Grade(action, self.action, 0.0, self.reason)
        share, most = (
            equity(
                View(each, view.opponents, burnt=[card for card in view.dealt if card not in each.cards])
            ).share
            for each in (laid, best)
        )
        if most - share < _SAME_SHARE:
            return Grade(action, self.action, 0.0, "No layout does clearly better.")
        paid = view.rules.ante + sum(map(view.rules.bet_in, range(1, ROUNDS)))
        pot = sum(min(paid, seat.stack + seat.paid) for seat in view.seats)
        reason = (
            f"{best.pretty} can expect {wording.percent(most)} of the pot, and yours "
            f"{wording.percent(share)}. With one bet in each round the pot comes to {view.money.format(pot)}."
        )
        return Grade(action, self.action, (most - share) * pot, reason)


def advise_turn(view: View) -> TurnAdvice:
    """What the player on turn should do, be it to lay, to flip or to bet."""
    require(view, View, "view")
    if view.turn != view.name:
        raise IllegalAction("that needs the view of the player on turn, from View.on_turn")
    if view.phase == "arrange":
        best = arrange(view.dealt, view.players, runners_up=0)
        return TurnAdvice(view, Arrange(view.name, laid_at_random(view, best)), wording.layout_reason(best))
    if view.phase == "flip":
        flip = advise_flip(view)
        return TurnAdvice(view, Flip(view.name, flip.place), flip.reason, flip.options)
    bet = advise_bet(view)
    return TurnAdvice(view, bet.options[0].action, bet.reason, bet.options, bet)


def grade(view: View, action: Action) -> Grade:
    """Grades what the player on turn did, on what they could see and not on how the hand came out."""
    return advise_turn(view).grade(action)


def laid_at_random(view: View, layout: Arrangement, seed: int = 0) -> list[Card]:
    """Each row shuffled, since rows laid from high to low would give the hidden cards away."""
    dice = dice_for(view, seed)
    return [card for row in layout.pyramid.rows for card in dice.sample(row, len(row))]


def advise_bet(view: View, odds: Equity | None = None) -> BetAdvice:
    """Fold, check, call, bet or raise. `odds` is `equity(view)`, if that is the share to be stated."""
    require(view, View, "view")
    if (view.turn, view.phase) != (view.name, "bet"):
        return pot_odds.advise_bet(view, odds)
    read, appraisal = read_and_appraise(view)
    read = replace(read, equity=odds or read.equity)
    options = mixed(appraisal.worths, BET_TEMPERATURE * view.rules.bet_in(view.round))
    return BetAdvice(
        cast(BetName, options[0].action.do),
        wording.bet_reason(view, options, read.equity.share),
        pot_odds.needed(view),
        options,
        appraisal.error,
        read.equity,
        wording.reading_of(view, read, read_cards_alone(view)),
    )


def advise_flip(view: View, *, seed: int = 0, earlier: int | None = None) -> FlipAdvice:
    """The next card to turn up. It is drawn from the strategy's mix, since always the best is a tell.

    The place that was advised `earlier` for this same flip stands, for as long as it is in the mix.
    """
    require(view, View, "view")
    hidden = [place for place in range(6) if place not in view.flipped]
    if not hidden:
        raise InputError("all six cards are already face up (K3)")
    if len(hidden) == 1:
        return FlipAdvice(hidden[0], view.pyramid.cards[hidden[0]], "It is the only card left.")
    if not view.seats:
        return pot_odds.advise_flip(view)
    options = _flip_options(view)
    if not options:
        return FlipAdvice(
            hidden[0], view.pyramid.cards[hidden[0]], "The betting is over, so any card will do."
        )
    mix = [cast(Flip, option.action) for option in options if option.frequency]
    flip = next(
        (each for each in mix if each.place == earlier), cast(Flip, drawn(options, dice_for(view, seed)))
    )
    return FlipAdvice(
        flip.place, view.pyramid.cards[flip.place], wording.flip_reason(view, options, flip), options
    )


def _flip_options(view: View) -> tuple[Option, ...]:
    """The strategy's mix of flips; none once no more betting can come."""
    situation = situation_of(view)
    if not situation.is_open or view.phase in ("showdown", "over"):
        return ()
    worths = flip_worths(view, situation)
    from_best = {flip: worth - max(worths.values()) for flip, worth in worths.items()}
    return mixed(from_best, FLIP_TEMPERATURE * view.rules.bet_in(view.round))
