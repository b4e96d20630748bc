"""The seats in a hand, and one round of betting among them (K4, K9)."""

from dataclasses import dataclass, replace

from pyramid_core.cards import Card
from pyramid_core.poker.actions import Bet, BettingAction, Call, Check, Fold, IllegalAction, Raise
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.ranking.pyramid import Pyramid
from pyramid_core.poker.showdown.settlement import UNSEEN, Seat


@dataclass(frozen=True, slots=True)
class HandSeat:
    """`stack` is what the player has behind, and `paid` what they have put in, ante included."""

    name: str
    stack: int
    paid: int = 0
    folded: bool = False
    dealt: tuple[Card, ...] = ()
    pyramid: Pyramid | None = None
    flips: tuple[tuple[int, Card | None], ...] = ()  # a scorekeeper may know the place but not the card

    @property
    def all_in(self) -> bool:
        return not self.folded and not self.stack

    @property
    def can_bet(self) -> bool:
        return not self.folded and self.stack > 0

    @property
    def face_up(self) -> tuple[Card | None, ...]:
        """What everyone can see at each of the six places."""
        return tuple(map(dict(self.flips).get, range(6)))

    @property
    def hidden_places(self) -> tuple[int, ...]:
        flipped = dict(self.flips)
        return tuple(place for place in range(6) if place not in flipped)

    @property
    def burnt(self) -> tuple[Card, ...]:
        return tuple(card for card in self.dealt if card not in self.pyramid.cards) if self.pyramid else ()

    def at_showdown(self) -> Seat:
        return Seat(self.name, None if self.folded else self.pyramid or UNSEEN, self.paid)

    def paying(self, chips: int) -> "HandSeat":
        """The seat after putting in `chips`, or all it has. A negative amount is a refund."""
        chips = min(chips, self.stack)
        return replace(self, stack=self.stack - chips, paid=self.paid + chips)


Seats = tuple[HandSeat, ...]


def still_in(seats: Seats) -> Seats:
    return tuple(seat for seat in seats if not seat.folded)


def clockwise(seats: Seats, first: int) -> Seats:
    first %= len(seats)
    return seats[first:] + seats[:first]


def with_seat(seats: Seats, changed: HandSeat) -> Seats:
    return tuple(changed if seat.name == changed.name else seat for seat in seats)


@dataclass(frozen=True, slots=True)
class Betting:
    """Where a round stands. The chips themselves are in the seats."""

    waiting: tuple[str, ...] = ()  # who has yet to act, in turn
    bets: int = 0  # the bet and the raises so far
    acted: frozenset[str] = frozenset()  # since the last of those, and so may not raise
    size: int = 0  # of a bet or a raise, in chips

    def pruned(self, seats: Seats) -> "Betting":
        """Without those who cannot act. A lone player with chips acts only to answer a bet (K9)."""
        able = {seat.name: seat for seat in seats if seat.can_bet}
        waiting = (
            name for name in self.waiting if name in able and (len(able) > 1 or owed(seats, able[name]))
        )
        return replace(self, waiting=tuple(waiting))

    def options(self, seats: Seats, seat: HandSeat, rules: Rules) -> list[BettingAction]:
        actions = (kind(seat.name) for kind in (Check, Call, Bet, Raise, Fold))
        return [action for action in actions if not self._objection(seats, seat, action, rules)]

    def after(
        self, seats: Seats, seat: HandSeat, action: BettingAction, rules: Rules
    ) -> tuple["Betting", Seats]:
        """The round and the seats, once the player on turn has acted."""
        if objection := self._objection(seats, seat, action, rules):
            raise IllegalAction(objection)
        chips = cost(seats, seat, action, self.size)
        increase = chips - owed(seats, seat)
        betting = replace(self, waiting=self.waiting[1:], acted=self.acted | {seat.name})
        if increase > 0:
            others = clockwise(seats, seats.index(seat))[1:]
            betting = replace(betting, waiting=tuple(other.name for other in others))
        if 2 * increase >= self.size:  # less than half a bet must be matched, but reopens nothing (K9)
            betting = replace(betting, bets=self.bets + 1, acted=frozenset({seat.name}))
        return betting, with_seat(seats, replace(seat.paying(chips), folded=isinstance(action, Fold)))

    def _objection(self, seats: Seats, seat: HandSeat, action: BettingAction, rules: Rules) -> str | None:
        to_call = owed(seats, seat)
        if to_call and isinstance(action, Check | Bet):
            return f"{seat.name} cannot {action.do}: it is {rules.money.format(to_call)} to call (K4)"
        if not to_call and isinstance(action, Call | Raise):
            return f"{seat.name} has no bet to {action.do} (K4)"
        if not isinstance(action, Bet | Raise):
            return None
        if self.bets > rules.raises:
            return f"the betting is capped at one bet and {_in_words(rules.raises)} (K4)"
        if seat.stack <= to_call:
            return f"{seat.name} has only enough to call, all in (K9)"
        if seat.name in self.acted:
            return f"an all-in of less than half a bet does not reopen the betting for {seat.name} (K9)"
        if sum(other.can_bet for other in seats) < 2:
            return "nobody else has chips left to call a raise (K9)"
        return None


def owed(seats: Seats, seat: HandSeat) -> int:
    """What it takes to match the others. Every round ends level, so whole-hand totals will do."""
    return max(other.paid for other in still_in(seats)) - seat.paid


def cost(seats: Seats, seat: HandSeat, action: BettingAction, size: int) -> int:
    if isinstance(action, Check | Fold):
        return 0
    return min(seat.stack, owed(seats, seat) + (0 if isinstance(action, Call) else size))


def _in_words(raises: int) -> str:
    return (
        ("no raise", "one raise", "two raises", "three raises")[raises] if raises < 4 else f"{raises} raises"
    )
