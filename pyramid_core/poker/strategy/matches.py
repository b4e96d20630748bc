"""Plays bots against one another. Each deal is played from every seat, so that the cards cancel out."""

import random
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from math import inf
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import DECK
from pyramid_core.errors import InputError, require
from pyramid_core.poker.actions import Action, Arrange, Deal, IllegalAction
from pyramid_core.poker.money import MAX_CHIPS
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.play.table import Table
from pyramid_core.poker.play.view import View

Bot: TypeAlias = Callable[[View], Action]
"""Given the view of the player on turn, returns one of its `legal_actions()`."""

_DEALS_A_TASK = 10  # about a tenth of a second, which is worth sending to another process


class Score(NamedTuple):
    """What a bot won a hand, and the error of that at 95% confidence."""

    chips: float
    error: float
    hands: int

    def __str__(self) -> str:
        return f"{self.chips:+.2f} ± {self.error:.2f} chips a hand, over {self.hands:,} hands"


class MatchHand(NamedTuple):
    """One bot's part in one hand of a match. A list of these loads into a DataFrame."""

    deal: int
    bot: str
    seat: int  # from the dealer's left
    net: int
    folded: bool
    round: int  # in which the hand ended
    pyramid: str
    hand: Hand  # whole, with everyone's cards, its `history` and its `ruling`


class Match(dict[str, Score]):
    """Each bot's score, by name, and the `hands` that they come from."""

    def __init__(self, scores: Mapping[str, Score], hands: list[MatchHand]) -> None:
        super().__init__(scores)
        self.hands = hands

    def records(self) -> list[dict[str, object]]:
        """A row for each bot, with the ends of its interval, for a DataFrame."""
        return [
            {"bot": bot, **each._asdict(), "low": each.chips - each.error, "high": each.chips + each.error}
            for bot, each in self.items()
        ]


def match(
    bots: Mapping[str, Bot],
    deals: int = 200,
    *,
    rules: Rules | None = None,
    stack: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> Match:
    """Each bot's score. They sit in the order given, and start every hand with `stack`, or else with plenty.

    The seed fixes the deals, whatever the `executor`. A pool of processes needs bots that can be pickled.
    """
    require(bots, Mapping, "bots")
    for name in (name for name, bot in bots.items() if not callable(bot)):
        raise InputError(f"{name} must be a function from a view to an action")
    if type(deals) is not int or deals < 1:
        raise InputError(f"the number of deals is a whole number from 1 up, not {deals!r}")
    table = Table.start(dict.fromkeys(bots, MAX_CHIPS // 8 if stack is None else stack), rules)
    play = partial(_play_deal, dict(bots), table.stacks, table.rules, seed)
    played = list(
        executor.map(play, range(deals), chunksize=_DEALS_A_TASK) if executor else map(play, range(deals))
    )
    nets = {name: [fmean(each.net for each in deal if each.bot == name) for deal in played] for name in bots}
    return Match({name: score(nets[name], len(bots)) for name in bots}, list(chain.from_iterable(played)))


def score(nets: list[float], hands_a_deal: int) -> Score:
    """From the mean net of each deal."""
    freedom = len(nets) - 1
    if not freedom:
        return Score(nets[0], inf, hands_a_deal)
    students_t = sum(
        term / freedom**power for power, term in enumerate((1.96, 2.37, 2.82, 2.56, 3.0))
    )  # to 2%
    return Score(fmean(nets), students_t * stdev(nets) / len(nets) ** 0.5, len(nets) * hands_a_deal)


def _play_deal(
    bots: dict[str, Bot], stacks: dict[str, int], rules: Rules, seed: int, number: int
) -> list[MatchHand]:
    pack, names = random.Random(f"{seed} {number}").sample(DECK, len(DECK)), list(bots)
    parts = []
    for first in range(len(names)):
        seated = names[first:] + names[:first]
        cards = {name: pack[seat * rules.deal :][: rules.deal] for seat, name in enumerate(seated)}
        hand = Hand.start({name: stacks[name] for name in seated}, rules, Deal(cards))
        while not hand.ruling:
            view = View.on_turn(hand)
            hand = hand.apply(_allowed(view, bots[view.name](view)))
        for place, seat in enumerate(hand.seats):
            net, pyramid = hand.ruling.payouts[seat.name] - seat.paid, str(seat.pyramid)
            parts.append(MatchHand(number, seat.name, place, net, seat.folded, hand.round, pyramid, hand))
    return parts


def _allowed(view: View, action: object) -> Action:
    """A hand would also take what only a scorekeeper may do, such as to forfeit another player."""
    if view.phase == "arrange" and isinstance(action, Arrange) and action.player == view.name:
        return action
    if view.phase != "arrange" and isinstance(action, Action) and action in view.legal_actions():
        return action
    wanted = "an Arrange" if view.phase == "arrange" else f"one of {view.legal_actions()}"
    raise IllegalAction(f"{view.name} answered {action!r} in round {view.round}, where it needs {wanted}")
