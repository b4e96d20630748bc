"""Puts what the reader saw into the follower's terms."""

from pyramid_core.patience.follow.view import Glimpse, View
from vision.detect.sighting import Sighting
from vision.patience.table import PatienceTable


def view_of(table: PatienceTable) -> View:
    """The view in a photo, which may be many moves on from the last."""
    *pyramid, waste, stock = (
        glimpse_of(seen) if seen else None for seen in (*table.pyramid, table.waste, table.stock_top)
    )
    return View(tuple(pyramid), waste, stock, continuous=False)


def glimpse_of(seen: Sighting, *, changed: bool | None = None) -> Glimpse:
    cards = tuple(dict.fromkeys((seen.card, *seen.alternatives))) if seen.card else ()
    return Glimpse(cards, sure=seen.sure, rank_sure=seen.rank_sure, changed=changed)
