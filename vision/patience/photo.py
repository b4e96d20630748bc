"""Reads a game of Pyramid Patience from a picture."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyramid_core.errors import require
from pyramid_core.patience import Rules
from pyramid_core.patience.rules import MAX_ROWS
from vision.arrays import Floats
from vision.detect.cards import DetectedCard, find_cards, within
from vision.detect.corners import Scan, scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.sighting import outline_of
from vision.layout.advice import advise, general_advice, row_name
from vision.layout.lattice import lone_lattices, triangle
from vision.layout.places import Layout, LayoutError
from vision.patience.occupancy import complete
from vision.patience.piles import DetectedPile, choose_stock_and_waste, choose_waste, find_backs, find_piles
from vision.patience.pyramid import find_pyramid, follow_pyramid, implied_places
from vision.patience.table import PatienceTable, Spot
from vision.pictures import Picture, load_picture


def read_patience(
    picture: Picture, rules: Rules | str = "standard", *, like: PatienceTable | None = None
) -> PatienceTable:
    """Reads the pyramid and the piles beside it. Raises LayoutError, with advice, if there is no pyramid.

    `like` is an earlier picture of the same game from about the same spot. Its places are kept, which
    settles where the last few cards belong.
    """
    rules = Rules.parse(rules)
    if like is not None:
        require(like, PatienceTable, "like")
    return read_scan(scan(load_picture(picture)), rules, like)


def read_scan(seen: Scan, rules: Rules, like: PatienceTable | None = None) -> PatienceTable:
    cards = find_cards(seen.corners)
    layout, doubtful, known_piles = _locate(seen, cards, rules, like)
    layout, held = complete(seen, layout, cards, rules.rows)
    others = [card for card in cards if card not in layout.members.values()]
    misplaced = held if doubtful else _misplaced(layout, held, others)
    evidence: dict[Spot, CardEvidence] = {
        place: CardEvidence(
            outline_of(layout.frames[place]),
            layout.corners(place, others) if place in layout.members else (),
            place in misplaced,
        )
        for place in sorted(held)
    }
    piles = _piles_beside(layout, held, others)
    frames: dict[Spot, Floats] = {place: layout.frames[place] for place in held}
    for spot, (pile, unclear) in _name_piles(seen, piles, layout, rules, known_piles).items():
        frames[spot] = pile.top.facing(layout.frames[0, 2])
        evidence[spot] = CardEvidence(
            outline_of(frames[spot]), pile.top.corners, unclear or not pile.top_is_clear
        )
        known_piles[spot] = known_piles.get(spot, pile.top.middle)
    table = PatienceTable(rules=rules, size=seen.size, _evidence=evidence, _layout=layout, _piles=known_piles)

    troubled: dict[str, list[Floats]] = defaultdict(list)
    clear: list[Floats] = []
    for spot, sighting in table._sightings.items():
        name = f"the {spot}" if isinstance(spot, str) else row_name(triangle(rules.rows)[spot][0])
        (clear if sighting.rank_sure else troubled[name]).append(frames[spot])
    return replace(table, advice=advise(seen, troubled, clear))


def _locate(
    seen: Scan, cards: list[DetectedCard], rules: Rules, like: PatienceTable | None
) -> tuple[Layout, bool, dict[Spot, Floats]]:
    """The pyramid's places, whether they are in doubt, and where its piles are expected."""
    found = find_pyramid(cards, rules.rows) if cards else None
    if like is not None and (like.size, like.rules.rows) == (seen.size, rules.rows):
        layout, motion = follow_pyramid(like._layout, cards, _recognised(like, cards))
        if found is None or len(found[0].members) < len(layout.members) + 3:  # or else it is a new deal
            return layout, False, {spot: motion @ (*middle, 1) for spot, middle in like._piles.items()}
    solid = [card for card in cards if card.presence > 0.8]
    layout, doubtful = found or (_last_card(seen, solid, rules.rows), True)
    members, held = len(layout.members), implied_places(rules.rows, list(layout.members))
    strays = _piles_beside(layout, held, [card for card in solid if card not in layout.members.values()])
    if members < 0.6 * len(held) or len(strays) > 3 + members / 3:
        raise _too_large(rules) if _has_more_rows(cards, rules, members) else _no_pyramid(seen, len(solid))
    return layout, doubtful, {}


def _has_more_rows(cards: list[DetectedCard], rules: Rules, fitted: int) -> bool:
    larger = find_pyramid(cards, MAX_ROWS) if rules.rows < MAX_ROWS else None
    return larger is not None and len(larger[0].members) > max(fitted + 2, 0.8 * len(cards))


def _too_large(rules: Rules) -> LayoutError:
    return LayoutError(
        f"This pyramid has more than {rules.rows} rows. For Double Pyramid, choose the rules 'double'."
    )


def _no_pyramid(seen: Scan, cards: int) -> LayoutError:
    found = (
        f"{cards} cards were found, but not laid out as a pyramid." if cards > 1 else "No cards were found."
    )
    usual = (
        "Take the whole pyramid from above, close and in good light, with each card's top corners showing."
    )
    return LayoutError(" ".join([found, *(general_advice(seen) or [usual])]))


def _last_card(seen: Scan, cards: list[DetectedCard], rows: int) -> Layout:
    """The apex alone: a card by itself, away from the stock."""
    lone = [pile for pile in find_piles(cards) if len(pile.cards) == 1]
    if not lone:
        raise _no_pyramid(seen, len(cards))
    backs = find_backs(seen, lone[0].top.width)
    apex = max(lone, key=lambda pile: min(map(pile.distance, backs)) if backs else -pile.top.middle[1]).top
    upright = next(
        lattice for lattice in lone_lattices(apex, [apex]) if lattice.steps([(0, 0)])[0, 2, 1] >= 0
    )
    return Layout.cut(upright, (0, 0), rows)


def _recognised(earlier: PatienceTable, cards: Sequence[DetectedCard]) -> dict[int, DetectedCard]:
    """The cards of an earlier picture's pyramid that are in this one, by their places there."""
    sightings = identify([CardEvidence((), card.corners) for card in cards], earlier.rules.packs)
    recognised = {}
    for place, before in enumerate(earlier.pyramid):
        same = [
            card
            for card, now in zip(cards, sightings, strict=True)
            if before and now.card and now.card == before.card
        ]
        if same:
            recognised[place] = min(
                same, key=lambda card: np.hypot(*card.middle - earlier._layout.frames[place, 0])
            )
    return recognised


def _misplaced(layout: Layout, held: set[int], others: Sequence[DetectedCard]) -> set[int]:
    """Places whose cards may have been put in the wrong ones, going by clear cards that were left over."""
    left_over = [
        card
        for card in others
        if max(corner.clarity for corner in card.corners) > 0.98
        and _on_pyramid(layout, held, card)
        and not any(layout.lies_in(place, card) for place in held)
    ]
    unread = held - layout.members.keys()
    if unread and (len(left_over) > 1 or len(unread) > 0.3 * len(held)):
        return held
    return {
        place
        for place in held
        for card in left_over
        if (np.abs(within(layout.frames[place], card.middle)) < 1).all()
    }


def _on_pyramid(layout: Layout, held: set[int], card: DetectedCard) -> bool:
    spots = np.array([corner.at for corner in card.corners])
    return any((np.abs(within(layout.frames[place], spots)) < 1.05).all() for place in held)


def _piles_beside(layout: Layout, held: set[int], others: Sequence[DetectedCard]) -> list[DetectedPile]:
    piles = find_piles([card for card in others if not _on_pyramid(layout, held, card)])
    return [pile for pile in piles if pile.is_credible]


def _name_piles(
    seen: Scan, piles: list[DetectedPile], layout: Layout, rules: Rules, known: dict[Spot, Floats]
) -> dict[Spot, tuple[DetectedPile, bool]]:
    """The waste and any face-up stock, each with whether it might be some other pile."""
    named: dict[Spot, tuple[DetectedPile, bool]] = {}
    for spot, middle in known.items():
        if near := [pile for pile in piles if pile.distance(middle) < 0.8]:
            named[spot] = min(near, key=lambda pile: pile.distance(middle)), False
            piles = [pile for pile in piles if pile is not named[spot][0]]
    if not piles or "waste" in named:
        return named
    if rules.face_up_stock and "stock" not in known:
        stock, waste = choose_stock_and_waste(piles, layout.frames[0, 1])
        new_deal = waste is None and len(layout.members) == rules.places
        chosen: dict[Spot, DetectedPile | None] = {"stock": stock, "waste": waste}
        return {spot: (pile, not new_deal) for spot, pile in chosen.items() if pile}
    stocks = [known["stock"]] if rules.face_up_stock else find_backs(seen, piles[0].top.width)
    waste, unclear = choose_waste(piles, stocks)
    # Once the waste's place is known, a pile anywhere else is the discards, unless it is beside the stock.
    if waste and not ("waste" in known and (unclear or not stocks)):
        named["waste"] = waste, unclear
        known.pop("waste", None)
    return named
