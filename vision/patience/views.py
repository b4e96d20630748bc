"""Puts a photo into the follower's terms."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pyramid_core.patience import Position, Rules
from pyramid_core.patience.follow.spots import face_up_talon, reserves
from pyramid_core.patience.follow.view import HIDDEN, Glimpse, TableView
from vision.detect.corners import scan
from vision.detect.sighting import Sighting
from vision.layout.places import LayoutError
from vision.layout.tabletop import Tabletop
from vision.patience.other_rules import OtherGameError
from vision.patience.photo import read_table
from vision.patience.piles import find_piles
from vision.patience.table import PatienceTable
from vision.pictures import Pixels

# Set on rendered tables.
_FEW = 3  # cards: so few can pass for a pyramid by chance
_A_CARD = 0.6  # how likely a find has to be, to count as a card on a table that is otherwise bare
_A_CARDS_SHARE = 0.004  # of a picture that holds a whole game: about a third of one card
_HEAPS_OF_DISCARDS = 3

CHECK_THE_RULES = "Check that the rules are those of your game."


class Photo(NamedTuple):
    view: TableView
    table: PatienceTable | None
    """None if nothing in it could be placed."""


def read_photo(
    picture: Pixels, rules: Rules, game: Position | None = None, earlier: PatienceTable | None = None
) -> Photo:
    """Raises LayoutError if there is no pyramid, unless a `game` is under way and may have been cleared.

    The game's last cards are placed by where the pyramid and the piles lay in the `earlier` photo.
    """
    top = Tabletop.of(scan(picture))
    if game is None:
        table = read_table(top, rules)
        return Photo(view_of(table), table)
    afresh, refusal = None, None
    try:
        afresh = read_table(top, rules, apex=game.card_at(0))
    except OtherGameError:
        raise
    except LayoutError as error:
        refusal = error
    if afresh and _cards(afresh) > _FEW:
        return Photo(view_of(afresh), afresh)
    placed = None
    with suppress(LayoutError):
        placed = earlier and read_table(top, rules, earlier, game.card_at(0))
    for each in (placed, afresh):
        if each and is_of_the_game(each, game):
            return Photo(view_of(each), each)
    if placed and not _cards(placed):
        return Photo(view_of(placed), placed)
    if view := _without_a_pyramid(top, rules):
        return Photo(view, None)
    raise refusal or LayoutError(
        "These are not the last cards of this game. Take the whole table from above."
    )


def is_of_the_game(table: PatienceTable, game: Position) -> bool:
    """Whether it has pyramid cards, and none that is known to lie elsewhere or not at all."""
    pairs = [(seen.card, game.card_at(at)) for at, seen in enumerate(table.pyramid) if seen and seen.card]
    agree = [card.rank == known.rank for card, known in pairs if known]
    return bool(pairs and game.pyramid[0]) and 2 * sum(agree) > len(agree) - (not agree)


def plain_advice(table: PatienceTable) -> tuple[str, ...]:
    """For a player, who is not shown how the rules are typed."""
    return (
        (f"{table.observation} {CHECK_THE_RULES}", *table.advice[1:]) if table.observation else table.advice
    )


def view_of(table: PatienceTable) -> TableView:
    piles = {name: tuple(map(glimpse_of, cards)) for name, cards in table.piles.items()}
    pyramid = tuple(glimpse_of(seen) if seen else None for seen in table.pyramid)
    return TableView(pyramid, piles, continuous=False, is_photo=True)


def glimpse_of(seen: Sighting, *, changed: bool | None = None) -> Glimpse:
    cards = tuple(dict.fromkeys((seen.card, *seen.alternatives))) if seen.card else ()
    return Glimpse(cards, sure=seen.sure, rank_sure=seen.rank_sure, changed=changed)


def _cards(table: PatienceTable) -> int:
    return sum(map(bool, table.pyramid))


def _without_a_pyramid(top: Tabletop, rules: Rules) -> TableView | None:
    """A bare table, or one with only a few heaps. Nothing then tells a waste from the discards."""
    heaps = find_piles([card for card in top.cards if card.presence > _A_CARD])
    _, has_faces, has_backs = (top.picture.surfaces > 0.5).mean(axis=(1, 2)) > _A_CARDS_SHARE
    if len(heaps) > len(face_up_talon(rules)) + _HEAPS_OF_DISCARDS or (len(heaps) > 1 and reserves(rules)):
        return None
    view = replace(no_pyramid(rules), is_photo=True)
    return view if heaps or has_faces else replace(view, piles={}, stock_is_gone=not has_backs)


def no_pyramid(rules: Rules) -> TableView:
    """With nothing known of the piles."""
    return TableView((None,) * rules.places, dict.fromkeys(face_up_talon(rules), (HIDDEN,)), continuous=False)
