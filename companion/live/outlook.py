"""How a followed game stands, and what to advise."""

from collections import Counter
from dataclasses import dataclass

from pyramid_core import Card
from pyramid_core.patience import Hint, Position
from pyramid_core.patience.follow.events import Event
from pyramid_core.patience.follow.follower import Follower
from pyramid_core.patience.move import Place


@dataclass(frozen=True, kw_only=True)
class Outlook:
    position: Position
    question: Event | None
    can_be_excused: bool
    """The foul in question could have been fair play from the hand."""
    is_dealing: bool
    doubts: dict[Place, list[Card]]
    """Each card whose rank is not certain, with what it could be."""
    unread: tuple[Place, ...]
    stock: tuple[int, int] | None
    """The fewest and the most cards that it can hold; None if it was never counted."""
    hint: Hint | None = None
    why_no_hint: str | None = None

    @staticmethod
    def of(follower: Follower) -> "Outlook | None":
        if (position := follower.position) is None:
            return None
        question, doubts = follower.question, follower.doubts
        return Outlook(
            position=position,
            question=question.event if question and question.blocks and question.kind != "card" else None,
            can_be_excused=question is not None and question.kind == "hand",
            is_dealing=follower.is_dealing,
            doubts={place: cards for place, cards in doubts.items() if not isinstance(place, tuple)},
            unread=tuple(at for at, cards in doubts.items() if not cards and not isinstance(at, tuple)),
            stock=follower.stock_range,
            hint=follower.hint(),
            why_no_hint=follower.why_no_hint(),
        )

    @property
    def stock_may_be_empty(self) -> bool:
        """Kings may have been thrown away unseen, so only the player can tell."""
        return self.stock is None or self.stock[0] == 0 < self.stock[1]

    @property
    def unseen(self) -> dict[Card, int]:
        """How many of each rank have not been seen, from the ace up."""
        counts = Counter(card.rank for card in self.position.unseen())
        counts.update(card.rank for place in self.unread if (card := self.position.card_at(place)))
        return {Card(rank): counts[rank] for rank in range(1, 14)}
