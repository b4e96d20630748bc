"""What can have become of one waste within a pass, given the cards that were turned onto it.

A waste is a stack. Whatever lay above the card that now shows has gone, and if a card of the old waste is
still there, so is everything under it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow.gaps.balance import Balance, Cards
from pyramid_core.patience.follow.seen.readings import certain_rank
from pyramid_core.patience.piles import Pile

_INTO_THE_UNCOUNTED = -1  # in place of a height: the waste was dug below the cards that were listed


class Waste(NamedTuple):
    """What some histories agree on."""

    pile: Pile
    removed: tuple[Card, ...]

    def agreed_with(self, other: "Waste") -> "Waste":
        mine, theirs = self.pile, other.pile
        from_the_top = zip(mine.cards[::-1], theirs.cards[::-1], strict=False)
        cards = tuple(a if a is b else None for a, b in from_the_top)[::-1]
        counted = mine.counted and theirs.counted and len(mine.cards) == len(theirs.cards)
        removed, spare = [], list(other.removed)
        for card in self.removed:
            if card in spare:
                removed.append(spare.pop(spare.index(card)))
        return Waste(Pile(cards, counted), tuple(removed))


@dataclass
class WasteHistories:
    balance: Balance
    old: Pile
    drawn: Cards
    elsewhere: Cards
    """The cards of the other wastes, any of which may have been a partner."""
    room: int
    """How many unknown cards may lie under an uncounted waste."""
    may_be_fresh: bool

    def showing(self, seen: Pile, agreed: Waste | None) -> Waste | None:
        """What the histories that show `seen` have in common with `agreed`; None if there are none."""
        is_possible = False
        for top in self._tops(seen):
            if agreed and not agreed.removed and agreed.pile == ((None,) * len(seen.cards), False):
                if next(self._heights(*self._split(top), top), None) is not None:
                    return agreed  # there is nothing left to disagree about
            elif found := self._with_top(top, seen):
                is_possible, agreed = True, agreed.agreed_with(found) if agreed else found
        return agreed if is_possible else None

    def _tops(self, seen: Pile) -> Iterator[int]:
        """Each card that can be the one seen, counting through the old cards and on through the drawn."""
        column = (*self.old.cards, *self.drawn)
        if not seen.is_empty:
            yield from (
                at for at in reversed(range(len(column))) if self.balance.can_show(column[at], seen.top)
            )
        if not seen.cards or (not self.old.counted and self.room and self.balance.can_show(None, seen.top)):
            yield _INTO_THE_UNCOUNTED

    def _split(self, top: int) -> tuple[list[Card | None], list[Card | None]]:
        """The drawn cards that lay above the top, and those that lay under it."""
        at = top - len(self.old.cards)
        return list(self.drawn[max(0, at + 1) :]), list(self.drawn[: max(0, at)])

    def _heights(self, gone: Cards, undecided: Cards, top: int) -> Iterator[int]:
        """How many of the old cards can be left, from the most down."""
        old, optional = self.old.cards, [*undecided, *self.elsewhere]
        lowest = 0 if self.old.counted else _INTO_THE_UNCOUNTED
        if top >= len(old):
            heights = range(len(old), lowest - 1, -1)
        else:
            heights = range(top + 1, top, -1) if top >= 0 else range(lowest, lowest + 1)
        for height in heights:
            dug, buried = old[max(0, height) :], self.room if height < 0 else 0
            if self.balance.allows(dug, gone, optional, buried) or (
                self._may_begin_with_a_pair(dug, buried)
                and self.balance.allows(dug[:-2], gone, optional, buried)
            ):
                yield height

    def _may_begin_with_a_pair(self, dug: Cards, buried: int) -> bool:
        """P6: the first move may have been the fresh pair of a draw made just before the gap."""
        if not self.may_be_fresh or len(dug) + buried < 2 or not dug:
            return False
        top, under = certain_rank(dug[-1]), certain_rank(dug[-2]) if len(dug) > 1 else 0
        if top and under:
            return top + under == KING
        return not (top or under) or (top + under < KING and self.balance.unseen[KING - top - under] > 0)

    def _with_top(self, top: int, seen: Pile) -> Waste | None:
        old, (gone, undecided) = self.old, self._split(top)

        def is_possible(gone: Cards) -> bool:
            return next(self._heights(gone, undecided, top), None) is not None

        if not is_possible(gone):
            return None
        kept = [self.drawn[top - len(old.cards)]] if top >= len(old.cards) else []
        while undecided:
            card = undecided.pop()
            can_go, can_stay = is_possible([*gone, card]), is_possible(gone)
            if can_go == can_stay:
                undecided.append(card)
                break
            gone, kept = ([*gone, card], kept) if can_go else (gone, [card, *kept])
        height, *lower = self._heights(gone, undecided, top)
        removed = tuple(card for card in (*old.cards[max(0, height) :], *gone) if card and certain_rank(card))
        if top < 0:
            return Waste(Pile((None,) * len(seen.cards), old.counted or seen.is_empty), removed)
        if undecided or lower or height < 0:
            return Waste(Pile(tuple(kept), counted=False), removed)
        return Waste(Pile((*old.cards[:height], *kept), old.counted), removed)
