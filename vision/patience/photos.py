"""Puts a photo into the follower's terms."""

from typing import NamedTuple

from pyramid_core.patience import Rules
from pyramid_core.patience.follow import Glimpse, View
from vision.detect.cards import find_cards
from vision.detect.corners import Scan, scan
from vision.detect.sighting import Sighting
from vision.layout.places import LayoutError
from vision.patience.photo import read_scan
from vision.patience.table import PatienceTable
from vision.pictures import Pixels

_A_CARD = 0.6  # how likely a find has to be, to count as a card on a table that is otherwise bare
_BARE = 0.002  # share of the picture that may look like a card's face or back: far less than one card


class Photo(NamedTuple):
    view: View
    table: PatienceTable | None
    """None if the table is bare."""


def read_photo(picture: Pixels, rules: Rules, *, under_way: bool) -> Photo:
    """Raises LayoutError if there is no pyramid, unless a game is `under_way` and may have been cleared."""
    seen = scan(picture)
    try:
        table = read_scan(seen, rules)
    except LayoutError:
        if not under_way or any(card.presence > _A_CARD for card in find_cards(seen.corners)):
            raise
        bare = View((None,) * rules.places, continuous=False, is_photo=True, stock_is_gone=_is_bare(seen))
        return Photo(bare, None)
    return Photo(view_of(table), table)


def view_of(table: PatienceTable) -> View:
    tops = {"waste": table.waste, "stock": table.stock_top}
    piles = {name: (glimpse_of(top),) for name, top in tops.items() if top}
    pyramid = tuple(glimpse_of(seen) if seen else None for seen in table.pyramid)
    return View(pyramid, piles, continuous=False, is_photo=True)


def glimpse_of(seen: Sighting, *, changed: bool | None = None) -> Glimpse:
    cards = tuple(dict.fromkeys((seen.card, *seen.alternatives))) if seen.card else ()
    return Glimpse(cards, sure=seen.sure, rank_sure=seen.rank_sure, changed=changed)


def _is_bare(seen: Scan) -> bool:
    return bool((seen.surfaces[2] > 0.5).mean() < _BARE)
