"""A position as the `board` macro draws it. Only what the player can see goes in."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience import Move, Position
from pyramid_core.patience.layout import lying_on, row_of, row_start, split_rows
from pyramid_core.patience.move import Place

Doubts = Mapping[Place, Sequence[Card]]
"""For each doubtful place, the cards that it may hold, likeliest first."""


class Spot(NamedTuple):
    place: Place
    name: str
    card: Card | None
    is_empty: bool
    state: str
    suggestions: Sequence[Card]


@dataclass(frozen=True)
class Board:
    rows: int
    cards: Mapping[Place, Card | None]
    """None is a card that could not be read. An empty place is left out."""
    position: Position | None = None
    hinted: Collection[Place] = ()
    doubts: Doubts = field(default_factory=dict)

    @staticmethod
    def of(position: Position, move: Move | None = None, doubts: Doubts | None = None) -> "Board":
        """The board with `move` picked out."""
        places: list[Place] = [*range(len(position.pyramid)), "stock", "waste", "under"]
        cards = {place: card for place in places if (card := position.card_at(place))}
        return Board(position.rules.rows, cards, position, places_of(move), doubts or {})

    @property
    def pyramid(self) -> list[tuple[Spot, ...]]:
        return split_rows(tuple(map(self.spot, range(row_start(self.rows)))))

    def spot(self, place: Place) -> Spot:
        is_empty = place not in self.cards
        covers = lying_on(place, self.rows) if isinstance(place, int) else ()
        states = {
            "exposed": not any(cover in self.cards for cover in covers),
            "hinted": place in self.hinted,
            "doubtful": place in self.doubts and not is_empty,
        }
        state = " ".join(name for name, applies in states.items() if applies)
        return Spot(place, _name(place), self.cards.get(place), is_empty, state, self.doubts.get(place, ()))

    def could_hold_a_card(self, place: int) -> bool:
        """Whether an empty place is at the edge of what is left, where the reader may have missed a card."""
        return all(above in self.cards for above in range(place) if place in lying_on(above, self.rows))

    @property
    def playable(self) -> set[Place]:
        """The cards that answer a tap: a wrong pair of these is refused with its reason."""
        if self.position is None:
            return set()
        in_moves = [place for move in self.position.legal_moves() for place in move.places]
        return {*self.position.exposed(), "waste", "stock", *in_moves}

    @property
    def spent_ranks(self) -> list[Card]:
        """The ranks that cannot turn up any more."""
        unseen = {card.rank for card in self.position.unseen()} if self.position else set()
        return [Card(rank) for rank in range(1, KING + 1) if rank not in unseen]


def places_of(move: Move | None) -> tuple[Place, ...]:
    """Where a hand goes to make the move."""
    if move is None:
        return ()
    return move.places or ("stock",)


def _name(place: Place) -> str:
    if isinstance(place, int):
        return (
            f"Row {row_of(place) + 1}, card {place - row_start(row_of(place)) + 1}" if place else "The apex"
        )
    return {
        "stock": "The stock’s top card",
        "waste": "The waste’s top card",
        "under": "Under the waste’s top",
    }[place]
