"""Puts a photo into the follower's terms."""

from typing import NamedTuple

from pyramid_core.patience import Rules
from pyramid_core.patience.follow.spots import face_up_talon, reserves
from pyramid_core.patience.follow.view import HIDDEN, Glimpse, TableView
from vision.detect.corners import scan
from vision.detect.sighting import Sighting
from vision.layout.places import LayoutError
from vision.layout.tabletop import Tabletop
from vision.patience.photo import read_table
from vision.patience.piles import find_piles
from vision.patience.table import PatienceTable
from vision.pictures import Pixels

# Set on rendered tables.
_A_CARD = 0.6  # how likely a find has to be, to count as a card on a table that is otherwise bare
_A_CARDS_SHARE = 0.004  # of a picture that holds a whole game: about a third of one card
_MOST_HEAPS = 2  # the waste and the discards


class Photo(NamedTuple):
    view: TableView
    table: PatienceTable | None
    """None if the pyramid has gone."""


def read_photo(picture: Pixels, rules: Rules, *, under_way: bool) -> Photo:
    """Raises LayoutError if there is no pyramid, unless a game is `under_way` and may have been cleared."""
    top = Tabletop.of(scan(picture))
    try:
        table = read_table(top, rules)
    except LayoutError as error:
        if under_way and not error.rules_that_fit and (view := _without_a_pyramid(top, rules)):
            return Photo(view, None)
        raise
    return Photo(view_of(table), table)


def view_of(table: PatienceTable) -> TableView:
    piles = {name: tuple(map(glimpse_of, cards)) for name, cards in table.piles.items()}
    pyramid = tuple(glimpse_of(seen) if seen else None for seen in table.pyramid)
    return TableView(pyramid, piles, continuous=False, is_photo=True)


def glimpse_of(seen: Sighting, *, changed: bool | None = None) -> Glimpse:
    cards = tuple(dict.fromkeys((seen.card, *seen.alternatives))) if seen.card else ()
    return Glimpse(cards, sure=seen.sure, rank_sure=seen.rank_sure, changed=changed)


def _without_a_pyramid(top: Tabletop, rules: Rules) -> TableView | None:
    """A bare table, or one with only a heap or two. Nothing then tells a waste from the discards."""
    heaps = find_piles([card for card in top.cards if card.presence > _A_CARD])
    _, has_faces, has_backs = (top.picture.surfaces > 0.5).mean(axis=(1, 2)) > _A_CARDS_SHARE
    if len(heaps) > _MOST_HEAPS or any(len(heap.cards) == 1 for heap in heaps) or (heaps and reserves(rules)):
        return None
    if has_faces and not heaps:  # there are cards, and none could be read
        return None
    piles = dict.fromkeys(face_up_talon(rules) if heaps else (), (HIDDEN,))
    is_bare = not (heaps or has_backs)
    return TableView((None,) * rules.places, piles, continuous=False, is_photo=True, stock_is_gone=is_bare)
