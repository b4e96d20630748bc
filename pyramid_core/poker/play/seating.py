"""One player's part in a hand."""

from dataclasses import dataclass, replace

from pyramid_core.cards import Card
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
