"""Holds later pictures to the player's word: a camera that erred once is likely to do so again."""

from dataclasses import dataclass, replace

from pyramid_core.cards import Card
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import is_placed, plain
from pyramid_core.patience.follow.seen.view import Glimpse, Spot, View
from pyramid_core.patience.piles import PileName
from pyramid_core.patience.position import Position


@dataclass(frozen=True)
class Overrides:
    """What the player has said that the trust in a card cannot hold."""

    empty: frozenset[Spot] = frozenset()
    """Spots where the camera saw a card that is not there."""
    missed: frozenset[Spot] = frozenset()
    """Spots whose card the camera has not been able to see."""
    misread: tuple[tuple[Card, Card | None], ...] = ()
    """What the top of a pile was read as, and what it was."""

    def seeing(self, view: View) -> "Overrides":
        """Once the camera has seen a missed card, it can be trusted to see it go."""
        seen = {spot for spot in self.missed if (glimpse := view.at(spot)) and glimpse.cards}
        return replace(self, missed=self.missed - seen) if seen else self

    def applied_to(self, view: View, position: Position) -> View:
        held = spots.dealt_cards(position)
        for spot in self.empty:
            view = view.with_spot(spot, None)
        for spot in self.missed & held.keys():
            if not view.at(spot) and not view.stock_is_gone and all(map(view.at, spots.spots_under(spot))):
                view = view.with_spot(spot, Glimpse(changed=True))  # it may go with a partner, but not alone
        for name, top in view.tops(spots.face_up_talon(position.rules)):
            for wrong, right in self.misread:
                if top.cards and top.cards[0].could_be(wrong):
                    view = view.with_top(name, _reconsidered(top, right, position, name))
        return view


def _reconsidered(top: Glimpse, right: Card | None, position: Position, name: PileName) -> Glimpse | None:
    pile = position.pile(name)
    if right is None:
        return None if pile.is_empty else top
    if (right.suit and right in position.discards) or right.rank == top.rank:
        return top
    if (pile.top == right and not top.changed) or is_placed(position, top.cards[0]):
        return replace(top, cards=(plain(right),), sure=True, rank_sure=True)
    # It may be that card again, or the one that it was taken for.
    return replace(top, cards=(top.cards[0], plain(right)), sure=False, rank_sure=False)
