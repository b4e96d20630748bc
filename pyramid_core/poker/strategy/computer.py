"""Computer players of three strengths and three plain styles. Each says why it did what it did."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyramid_core.errors import InputError, require
from pyramid_core.phrases import listed
from pyramid_core.poker.actions import Action, Arrange, Flip, IllegalAction
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.view import View
from pyramid_core.poker.strategy import pot_odds, wording
from pyramid_core.poker.strategy.advice import advise_flip, laid_at_random
from pyramid_core.poker.strategy.arrangement import arrange
from pyramid_core.poker.strategy.options import ComputerChoice, Option, drawn, mixed
from pyramid_core.poker.strategy.reading import appraise
from pyramid_core.poker.strategy.situation import dice_for
from pyramid_core.poker.strategy.stored import BET_TEMPERATURE

USUAL_BLUFFING = 0.3


class Style(NamedTuple):
    """How a player departs from the strategy. A liking is added to an action's worth, and is in bets."""

    about: str
    temperature: float = BET_TEMPERATURE
    likes_folding: float = 0.0
    likes_raising: float = 0.0
    likes_bluffing: float = 0.0
    flips_at_random: bool = False


STYLES = {
    "beginner": Style("knows the rules, and makes many loose guesses", temperature=0.8, flips_at_random=True),
    "steady": Style("plays its cards by the pot odds, and reads nothing into a bet"),  # by `pot_odds`
    "expert": Style("reads the table, and mixes its play"),
    "caller": Style("hardly ever folds or raises", likes_folding=-3.0, likes_raising=-0.8),
    "rock": Style(
        "folds early, and bets only the best", likes_folding=0.8, likes_raising=-0.3, likes_bluffing=-9.0
    ),
    "bluffer": Style("bets and raises with too little", likes_raising=0.2, likes_bluffing=0.8),
}


@dataclass(frozen=True, slots=True)
class Computer:
    """A bot for `match`. The same view and seed give the same action.

    `bluffing` at its default is as much as the style itself bluffs. At 0 it never does, and at 1 it bets
    every weak hand that is checked to it.
    """

    style: str = "expert"
    seed: int = 0
    bluffing: float = USUAL_BLUFFING

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise InputError(f"a computer's style is {listed(STYLES, 'or')}, not {self.style!r}")

    def __call__(self, view: View) -> Action:
        return self.choice(view).action

    def choice(self, view: View) -> ComputerChoice:
        require(view, View, "view")
        if view.turn != view.name:
            raise IllegalAction("a computer needs the view of the player on turn, from View.on_turn")
        if view.phase == "arrange":
            return self._arrangement(view)
        if view.phase == "flip":
            return self._flip(view)
        if self.style == "steady":
            return pot_odds.bet_or_bluff(view, self.seed, self.bluffing)
        return self._bet(view)

    def _arrangement(self, view: View) -> ComputerChoice:
        best = arrange(view.dealt, view.players, runners_up=0)
        return ComputerChoice(
            Arrange(view.name, laid_at_random(view, best, self.seed)), wording.layout_reason(best)
        )

    def _flip(self, view: View) -> ComputerChoice:
        if STYLES[self.style].flips_at_random:
            return ComputerChoice(
                dice_for(view, self.seed).choice(view.legal_actions()), "It flips any card."
            )
        flip = advise_flip(view.cards_alone() if self.style == "steady" else view, seed=self.seed)
        return ComputerChoice(Flip(view.name, flip.place), flip.reason)

    def _bet(self, view: View) -> ComputerChoice:
        style, bet, appraisal = STYLES[self.style], view.rules.bet_in(view.round), appraise(view)
        likings = {"fold": style.likes_folding, "bet": style.likes_raising, "raise": style.likes_raising}
        bluffs = [action for action in appraisal.worths if wording.is_bluff(view, action, appraisal.share)]
        liked = {
            action: worth + bet * (likings.get(action.do, 0) + style.likes_bluffing * (action in bluffs))
            for action, worth in appraisal.worths.items()
        }
        options = mixed(liked, style.temperature * bet)
        if bluffs and self.bluffing != USUAL_BLUFFING:
            bluff = next(option for option in options if option.action in bluffs)
            del liked[bluff.action]
            options = self._with_bluffing(bluff, mixed(liked, style.temperature * bet))
        action = drawn(options, dice_for(view, self.seed))
        opening = "A bluff: it" if action in bluffs else "It"
        expects = f"{opening} reads its share of the pot as roughly {wording.percent(appraisal.share)}."
        return ComputerChoice(
            action, f"{expects} {self._why(view, action, options, appraisal.worths)}".strip()
        )

    def _why(self, view: View, action: Action, options: Sequence[Option], worths: dict[Action, float]) -> str:
        if mixture := wording.mix(view, options):
            return f"Here it mixes: {mixture}."
        rival = max((other for other in worths if other != action), key=worths.__getitem__, default=None)
        if rival is None:
            return ""
        edge = worths[action] - worths[rival]
        gap = f"A {action.do} is about {wording.amount(abs(edge), view.money)}"
        if edge >= 0:
            return f"{gap} better than a {rival.do}."
        return f"{gap} worse than a {rival.do}, but it {STYLES[self.style].about}."

    def _with_bluffing(self, bluff: Option, honest: tuple[Option, ...]) -> tuple[Option, ...]:
        often = bluff.frequency * min(1.0, max(0.0, self.bluffing / USUAL_BLUFFING))
        if bluff.action.do == "bet" and self.bluffing > USUAL_BLUFFING:
            often += (1 - often) * min(1.0, (self.bluffing - USUAL_BLUFFING) / (1 - USUAL_BLUFFING))
        rest = (each._replace(frequency=each.frequency * (1 - often)) for each in honest)
        return (*rest, bluff._replace(frequency=often))


def computer_choice(
    hand: Hand, *, seed: int = 0, bluffing: float = USUAL_BLUFFING, style: str = "expert"
) -> ComputerChoice:
    """What a `Computer` would do for the player on turn, and why."""
    require(hand, Hand, "hand")
    if hand.turn is None or not hand.knows_cards:
        raise IllegalAction("a computer can play only a turn in a hand that was dealt with cards")
    return Computer(style, seed, bluffing).choice(View.on_turn(hand))
