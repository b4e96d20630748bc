"""How well the top of a pile fits what is seen there. Costs are in moves, as in `search`."""

from math import inf
from typing import TypeAlias

from pyramid_core.cards import Card
from pyramid_core.patience.follow.history.record import Count, Step
from pyramid_core.patience.follow.seen.readings import Trust, admitted, fitting, is_placed, trust_of
from pyramid_core.patience.follow.seen.view import Glimpse
from pyramid_core.patience.move import Move
from pyramid_core.patience.piles import PileName
from pyramid_core.patience.position import Position

# Set on staged films.
NUDGED = 0.3
OTHER_SUIT = 0.5
SECOND_CHOICE = 0.6
LOOKS_THE_SAME = 3.0
LOOKS_DIFFERENT = 2.0
SEEN_TWICE, SURELY_SEEN_TWICE = 1.5, 2.5
MISREAD = 2.5

Costed: TypeAlias = tuple[float, tuple[Step | Count, ...]]


def fit(
    position: Position, name: PileName, glimpse: Glimpse | None, serial: int, *, undisturbed: bool
) -> Costed:
    """The cost, and any news of the pile. A card that is new gets the serial number."""
    pile = position.pile(name)
    if glimpse is None:
        return (inf, ()) if pile.cards else (0, () if pile.counted else (Step(Move("show", (), (name,))),))
    if glimpse.hidden:
        return 0, ()
    if pile.is_empty:
        return (inf if glimpse.rank_sure else MISREAD), ()
    top, cost = pile.top, 0.0
    if name != "stock" and glimpse.changed is False:
        if undisturbed and top:
            return 0, ()
        cost = 0 if undisturbed or not pile.cards[:-1] else LOOKS_THE_SAME
    elif undisturbed and pile.cards and glimpse.changed:
        cost = NUDGED if glimpse.sure and top and top.could_be(glimpse.cards[0]) else LOOKS_DIFFERENT
    elif undisturbed and top and glimpse.sure and not top.could_be(glimpse.cards[0]):
        cost = LOOKS_DIFFERENT
    if not glimpse.cards:
        return cost, ()
    if top:
        return cost + _disagreement(top, glimpse), ()
    doubt, card = _new_card(position, name, glimpse, serial)
    return cost + doubt, (Step(Move("show", (card,), (name,))),) if card else ()


def _disagreement(card: Card, glimpse: Glimpse) -> float:
    if card.rank == glimpse.rank:
        return 0 if card.could_be(glimpse.cards[0]) else OTHER_SUIT
    if card.rank in glimpse.ranks:
        return SECOND_CHOICE
    return inf if glimpse.rank_sure else MISREAD


def _new_card(position: Position, name: PileName, glimpse: Glimpse, serial: int) -> tuple[float, Card | None]:
    """The likeliest reading of a card that has not been seen before."""
    cost = 0.0
    if is_placed(position, glimpse.cards[0]):
        lies_on_its_like = glimpse.changed and position.pile(name).cards[-2:-1] == glimpse.cards[:1]
        cost = SURELY_SEEN_TWICE if glimpse.sure else 0 if lies_on_its_like else SEEN_TWICE
    for rank in glimpse.ranks:
        readings = tuple(card for card in glimpse.cards if card.rank == rank)
        if fitting(position, readings):
            trust = trust_of(glimpse) if rank == glimpse.rank and not cost else Trust.DOUBTED
            return cost, admitted(position, readings, serial, trust)
    return (inf if glimpse.rank_sure else MISREAD), None
