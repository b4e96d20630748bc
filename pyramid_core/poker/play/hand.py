"""One hand, from the antes to the ruling. It is immutable: each action gives a new one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from pyramid_core.cards import Card, parse_card
from pyramid_core.errors import InputError
from pyramid_core.poker.actions import (
    Action,
    Arrange,
    BettingAction,
    Call,
    Check,
    Deal,
    Flip,
    Forfeit,
    IllegalAction,
    Paid,
    Show,
    Winners,
)
from pyramid_core.poker.play import betting
from pyramid_core.poker.play.betting import HandSeat, Seats, clockwise, still_in, with_seat
from pyramid_core.poker.play.rules import ROUNDS, Rules
from pyramid_core.poker.ranking.pack import poker_cards, refuse_repeats
from pyramid_core.poker.ranking.pyramid import Pyramid, every_pyramid
from pyramid_core.poker.showdown.ruling import Pot, Ruling
from pyramid_core.poker.showdown.settlement import RowWinners, cut_pots, refuse_overpaid_fold, rule_on


class Event(NamedTuple):
    """A flip, a turn at betting, or a forfeit. `do` is the action's own word for it."""

    round: int
    player: str
    do: str
    chips: int = 0  # what it put in the pot
    place: int | None = None
    card: Card | None = None  # a scorekeeper may know the place alone
    early: bool = False


Phase = Literal["arrange", "flip", "bet", "showdown", "over"]


@dataclass(frozen=True, slots=True)
class Hand:
    """Seats run from the dealer's left, so the dealer is last.

    A hand that is dealt without cards only keeps the score: it passes over "arrange" and "flip", and waits
    at "showdown" to be told the pyramids or the winners.
    """

    rules: Rules
    seats: Seats
    phase: Phase = "arrange"
    round: int = 1
    ruling: Ruling | None = None
    _betting: betting.Betting = field(default_factory=betting.Betting, repr=False)
    history: tuple[Event, ...] = field(default=(), repr=False, compare=False)

    @classmethod
    def start(cls, stacks: Mapping[str, int], rules: Rules, deal: Deal) -> "Hand":
        for name in (name for name in deal.without if name not in stacks):
            raise IllegalAction(f"{name} is not among those to be dealt in")
        stacks = {name: chips for name, chips in stacks.items() if name not in deal.without}
        if len(stacks) < 2:
            raise IllegalAction("a hand needs two players with chips (K1)")
        dealt = {name: poker_cards(cards) for name, cards in (deal.cards or {}).items()}
        seats = tuple(
            HandSeat(name, stacks[name], dealt=dealt.get(name, ())).paying(rules.ante) for name in stacks
        )
        hand = cls(rules, seats)
        if deal.cards is not None:
            for seat in (*seats, *map(hand.seat, dealt)):
                if len(seat.dealt) != rules.deal:
                    raise IllegalAction(
                        f"{seat.name} must be dealt {rules.deal} cards, not {len(seat.dealt)} (K1)"
                    )
            refuse_repeats({f"{name}'s cards": cards for name, cards in dealt.items()})
        return hand._moved_on()

    def seat(self, name: str) -> HandSeat:
        for seat in self.seats:
            if seat.name == name:
                return seat
        raise IllegalAction(f"{name} was not dealt into this hand")

    @property
    def knows_cards(self) -> bool:
        return bool(self.seats[0].dealt)

    @property
    def lead(self) -> str:
        """Who flips first in this round."""
        return self._from_lead()[0].name

    @property
    def turn(self) -> str | None:
        """Who is to act. Nobody is at the showdown, or after it."""
        match self.phase:
            case "arrange":
                waiting = [seat.name for seat in self._from_lead() if seat.pyramid is None]
            case "flip":
                waiting = [seat.name for seat in self._from_lead() if len(seat.flips) < self.round]
            case _:
                waiting = list(self._betting.waiting)
        return waiting[0] if waiting else None

    @property
    def pot(self) -> int:
        return sum(seat.paid for seat in self.seats)

    @property
    def pots(self) -> tuple[Pot, ...]:
        """The main pot and the side pots, as they would be if nobody paid any more."""
        paid = {seat.name: seat.paid for seat in self.seats}
        return cut_pots(paid, [seat.name for seat in still_in(self.seats)])[0]

    @property
    def to_call(self) -> int:
        """What a call would cost the player on turn."""
        return self.cost(Call(self.turn)) if self.phase == "bet" and self.turn else 0

    @property
    def raises_left(self) -> int:
        """An opening all-in of under half a bet is no bet, so a raise takes its place in the cap (K9)."""
        is_opened = self._betting.bets > 0 or self.to_call > 0
        return self.rules.raises + is_opened - self._betting.bets

    def cost(self, action: Action) -> int:
        """The chips that an action would put in the pot."""
        if not isinstance(action, BettingAction):
            return 0
        return betting.cost(self.seats, self.seat(action.player), action, self.rules.bet_in(self.round))

    def legal_actions(self) -> list[Action]:
        """What the player on turn may do."""
        if self.turn is None:
            return []
        seat = self.seat(self.turn)
        if self.phase == "bet":
            return [*self._betting.options(self.seats, seat, self.rules)]
        if self.phase == "flip":
            return [Flip(seat.name, place) for place in seat.hidden_places]
        return [Arrange(seat.name, cards) for cards in every_pyramid(seat.dealt)]

    def checks_round(self) -> list[Action]:
        """The checks that would finish this betting round; none if there is a bet to call."""
        return [] if self.to_call else [Check(name) for name in self._betting.waiting]

    def everyone_calls(self) -> list[Action]:
        """The calls that would finish this betting round; none if there is no bet."""
        return [Call(name) for name in self._betting.waiting] if self.to_call else []

    def apply(self, action: Action) -> "Hand":
        if self.phase == "over":
            raise IllegalAction("this hand is over")
        match action:
            case Arrange():
                hand = self._arrange(action)
            case Flip():
                hand = self._flip(action)
            case BettingAction():
                seat = self._on_turn(action.player, "bet")
                after, seats = self._betting.after(self.seats, seat, action, self.rules)
                event = Event(self.round, seat.name, action.do, self.cost(action))
                hand = replace(self, seats=seats, _betting=after, history=(*self.history, event))
            case Forfeit():
                hand = self._forfeit(action)
            case Paid():
                hand = self._paid(action)
            case Show():
                return self._at_showdown()._show(action)
            case Winners():
                return self._at_showdown()._ruled(action.pots)
            case _:
                raise IllegalAction("that must wait until this hand is finished or void (K11)")
        return hand._moved_on()

    def _from_lead(self) -> Seats:
        """Those still in, from the lead. The lead counts every seat dealt in, folded or not (K3)."""
        return still_in(clockwise(self.seats, self.round - 1))

    def _still_in(self, name: str) -> HandSeat:
        seat = self.seat(name)
        if seat.folded:
            raise IllegalAction(f"{name} has folded (K10)")
        return seat

    def _on_turn(self, name: str, phase: Phase) -> HandSeat:
        seat = self._still_in(name)
        if self.phase == "showdown":
            raise IllegalAction("the betting is over: it is the showdown (K4)")
        if (self.turn, self.phase) != (name, phase):
            task = "act" if self.phase == "bet" else self.phase
            raise IllegalAction(f"it is {self.turn}'s turn to {task} (K12)")
        return seat

    def _arrange(self, action: Arrange) -> "Hand":
        seat, pyramid = self._still_in(action.player), Pyramid.of(action.pyramid)
        if not self.knows_cards:
            raise IllegalAction("this hand was dealt without cards: pyramids are entered at the showdown")
        if any(other.flips for other in self.seats):
            raise IllegalAction("the first flip has locked the pyramids (K2)")
        for card in (card for card in pyramid.cards if card not in seat.dealt):
            raise IllegalAction(f"{seat.name} was not dealt {card}")
        return replace(self, seats=with_seat(self.seats, replace(seat, pyramid=pyramid)))

    def _flip(self, action: Flip) -> "Hand":
        seat = self._still_in(action.player)
        if self.phase == "arrange" or (self.knows_cards and not action.early):
            self._on_turn(seat.name, "flip")
        elif len(seat.flips) >= self.round and not action.early:
            raise IllegalAction(f"{seat.name} has already flipped in this round (K3)")
        if action.place not in seat.hidden_places:
            raise IllegalAction(f"that card of {seat.name}'s is already face up (K3)")
        told = None if action.card is None else parse_card(action.card)
        card = seat.pyramid.cards[action.place] if seat.pyramid else told
        if told not in (None, card):
            raise IllegalAction(f"{seat.name}'s card in that place is not {told}")
        seats = with_seat(self.seats, replace(seat, flips=(*seat.flips, (action.place, card))))
        refuse_repeats({f"{other.name}'s pyramid": other.face_up for other in seats})
        event = Event(self.round, seat.name, action.do, place=action.place, card=card, early=action.early)
        return replace(self, seats=seats, history=(*self.history, event))

    def _forfeit(self, action: Forfeit) -> "Hand":
        """Folds a player. Chips that nobody still in has matched go back, as an uncalled bet does (K9)."""
        seats = with_seat(self.seats, replace(self._still_in(action.player), folded=True))
        matched = max(seat.paid for seat in still_in(seats))
        seats = tuple(seat.paying(min(0, matched - seat.paid)) for seat in seats)
        return replace(
            self, seats=seats, history=(*self.history, Event(self.round, action.player, action.do))
        )

    def _paid(self, action: Paid) -> "Hand":
        if self.knows_cards:
            raise IllegalAction("a hand that is dealt with cards is bet turn by turn")
        for name in (*action.paid, *action.folded):
            self.seat(name)
        amount = self.rules.money.format
        seats: Seats = ()
        for seat in self.seats:
            had, paid = seat.stack + seat.paid, action.paid.get(seat.name)
            if paid is None:
                raise IllegalAction(f"say what {seat.name} paid")
            if paid > had:
                raise IllegalAction(
                    f"{seat.name} had only {amount(had)}, so cannot have paid {amount(paid)} (K9)"
                )
            if paid < min(had, self.rules.ante):
                raise IllegalAction(f"{seat.name} must have paid the ante, {amount(self.rules.ante)} (K1)")
            seats += (replace(seat.paying(paid - seat.paid), folded=seat.name in action.folded),)
        refuse_overpaid_fold(action.paid, [seat.name for seat in still_in(seats)], self.rules.money)
        for seat in seats:
            if seat.can_bet and (short := betting.owed(seats, seat)):
                raise IllegalAction(
                    f"{seat.name} paid {amount(short)} too little, but is neither folded nor all in"
                )
        return replace(self, seats=seats, phase="showdown", round=ROUNDS, _betting=betting.Betting())

    def _at_showdown(self) -> "Hand":
        if self.phase != "showdown":
            raise IllegalAction(f"it is not yet the showdown: {self.turn} is to act in round {self.round}")
        return self

    def _show(self, action: Show) -> "Hand":
        """Cards speak (K12): what is shown overrules any flip that was entered."""
        seats = self.seats
        for name, cards in action.pyramids.items():
            pyramid = Pyramid.of(cards)
            seat = replace(self._still_in(name), pyramid=pyramid, flips=tuple(enumerate(pyramid.cards)))
            seats = with_seat(seats, seat)
        return replace(self, seats=seats)._ruled()

    def _ruled(self, winners: Sequence[RowWinners] | None = None) -> "Hand":
        ruling = rule_on([seat.at_showdown() for seat in self.seats], None, winners, self.rules.money)
        return replace(self, phase="over", ruling=ruling, _betting=betting.Betting())

    def _moved_on(self) -> "Hand":
        """The hand at the next point where somebody has to do something."""
        if len(still_in(self.seats)) == 1:
            return self._ruled()
        hand = replace(self, _betting=self._betting.pruned(self.seats))
        if hand.phase == "showdown":
            return hand._ruled() if hand.knows_cards else hand
        if hand.turn and (hand.knows_cards or hand.phase == "bet"):
            return hand
        if hand.phase == "arrange":
            hand = replace(hand, phase="flip")
        elif hand.phase == "bet":
            hand = replace(hand, phase="flip", round=hand.round + 1, _betting=betting.Betting())
        elif hand.round == ROUNDS:
            hand = replace(hand, phase="showdown")
        else:
            waiting = tuple(seat.name for seat in hand._from_lead())
            hand = replace(
                hand, phase="bet", _betting=betting.Betting(waiting, size=hand.rules.bet_in(hand.round))
            )
        return hand._moved_on()


Flips = Mapping[str, Sequence[tuple[int, Card | str]]]
"""Each player's flips in the order that they were made, as (place, card)."""


def with_flips(scored: Hand, flips: Flips) -> Hand:
    """A real table's hand, with the flips that were noted apart from its bets put back among them.

    Flips beyond the round that a player reached are taken to have been early (K12).
    """
    hand = Hand.start({seat.name: seat.stack + seat.paid for seat in scored.seats}, scored.rules, Deal())
    for event in (event for event in scored.history if event.do != Flip.do):
        hand = _flipped(hand, flips, leaving=[event.player] if event.do in ("fold", "forfeit") else [])
        hand = hand.apply(Action.from_json({"do": event.do, "player": event.player}))
    if (hand.pot, hand.phase) != (scored.pot, scored.phase):
        raise InputError("this hand was not scored bet by bet")
    return hand if hand.ruling else _flipped(hand, flips, leaving=list(flips))


def _flipped(hand: Hand, flips: Flips, leaving: Sequence[str]) -> Hand:
    """Makes the flips that are due, and all the rest of those who will have no later chance."""
    for seat in still_in(clockwise(hand.seats, hand.round - 1)):
        due = flips.get(seat.name, ())[: None if seat.name in leaving else hand.round]
        for number, (place, card) in enumerate(due, start=1):
            if number > len(seat.flips):
                hand = hand.apply(Flip(seat.name, place, card, early=number > hand.round))
    return hand
