"""How a followed game stands, and what to advise."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from pyramid_core import Card, InputError, patience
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
        unread = tuple(follower.unread())
        is_in_play = not (follower.question or follower.is_dealing or position.is_over)
        why_no_hint = _why_no_hint(position, unread) if is_in_play else None
        return Outlook(
            position=position,
            question=follower.question,
            can_be_excused=follower.innocent_account() is not None,
            is_dealing=follower.is_dealing,
            doubts={place: follower.readings(place) for place in follower.doubts()},
            unread=unread,
            stock=follower.stock_range(),
            hint=_hint(position) if is_in_play and not why_no_hint else None,
            why_no_hint=why_no_hint,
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


def _why_no_hint(position: Position, unread: tuple[Place, ...]) -> str | None:
    if {*position.exposed(), "waste", "stock"}.intersection(unread):
        return "A card in play could not be read. Move it a little, or say what it is."
    try:
        position.check()
    except InputError:
        return "Fair play could not leave the cards like this, so there are no hints until it could."
    return None


@lru_cache(maxsize=4)
def _hint(position: Position) -> Hint:
    return patience.hint(position)
