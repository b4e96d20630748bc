"""Whether some cards can all have been removed fairly, going by their ranks alone (P4).

The order of play is left out. That admits a few histories that are not fair and excludes none that is, so
whatever holds for all that are admitted is true.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow.seen.readings import certain, known_cards, rank_counts
from pyramid_core.patience.position import Position

Cards = Sequence[Card | None]
_UNKNOWN = 0


class Balance:
    def __init__(self, before: Position, gone: Cards) -> None:
        """`gone` are the cards that have left the pyramid and the reserve."""
        rules = before.rules
        self._gone = rank_counts(gone)
        known = known_cards(before)
        self.unseen = [max(0, 4 * rules.packs - count) for count in rank_counts(known)]
        self._placed = {card for card, count in Counter(map(certain, known)).items() if count >= rules.packs}
        self._wastes_pair = rules.waste_pairing or rules.wastes > 1
        self._talon_pairs = self._wastes_pair or rules.allows_fresh_pair or rules.face_up_stock

    def can_show(self, card: Card | None, seen: Card | None) -> bool:
        """Whether a card of the talon, known or not, can be the one that is seen."""
        card, seen = certain(card), certain(seen)
        if seen is None:
            return True
        if card:
            return card.could_be(seen)
        return self.unseen[seen.rank] > 0 and not (seen.suit and seen in self._placed)

    def allows(self, dug: Cards, drawn: Cards, optional: Cards, buried: int = 0) -> bool:
        """Whether these can have gone too: `dug` from the old waste, and `drawn` since.

        Any of `optional`, which were drawn too, may have gone with them. So may `buried` unknown cards
        of the old waste.
        """
        bound, loose, spare = rank_counts(dug), rank_counts(drawn), rank_counts(optional)
        out = [sum(counts) for counts in zip(self._gone, bound, loose, strict=True)]
        # Bound cards cannot pair with one another, so each needs a partner from `free`.
        if self._wastes_pair:
            bound, free = [0] * (KING + 1), out
        elif self._talon_pairs:
            free = [sum(counts) for counts in zip(self._gone, loose, spare, strict=True)]
        else:
            bound, free = [a + b for a, b in zip(bound, loose, strict=True)], self._gone
        wanted = wanted_free = 0
        for rank in range(1, KING):
            for_bound = bound[KING - rank] - free[rank]
            short = max(0, out[KING - rank] - out[rank] - spare[rank], for_bound)
            if short > self.unseen[rank]:
                return False
            wanted, wanted_free = wanted + short, wanted_free + max(0, for_bound)
        if wanted_free > free[_UNKNOWN] or wanted > out[_UNKNOWN] + spare[_UNKNOWN] + buried:
            return False
        if sum(bound[:KING]) > sum(free[:KING]) + self.unseen[KING]:
            return False
        is_odd = sum(out[:KING]) % 2 == 1
        return not is_odd or bool(
            sum(spare[:KING]) or buried or (out[_UNKNOWN] > wanted and self.unseen[KING])
        )


def missing_partners(removed: Iterable[Card | None]) -> list[Card]:
    """The ranks that must have gone with these."""
    counts = rank_counts(removed)
    return [Card(rank) for rank in range(1, KING) for _ in range(counts[KING - rank] - counts[rank])]
