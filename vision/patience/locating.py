"""Finds the pyramid that best explains a picture, afresh or from where it lay in an earlier one."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pyramid_core import Card
from pyramid_core.patience import Rules
from pyramid_core.patience.piles import PileName
from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.detect.pack import CardEvidence, identify
from vision.detect.plane import project
from vision.layout.lattice import Cell, grow, lone_lattices, triangle
from vision.layout.perspective import map_frames
from vision.layout.places import Layout
from vision.layout.surfaces import Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.arrangement import PILE_STEP
from vision.patience.explanation import Explanation
from vision.patience.face_down import find_face_down
from vision.patience.occupancy import complete
from vision.patience.piles import find_piles
from vision.patience.pyramid import find_pyramid, follow_pyramid
from vision.patience.table import PatienceTable

# Set on rendered tables.
_ANOTHER_DEAL = 3  # more cards than the earlier places hold
_SOLID = 0.8  # presence
_MOST_ROWS_MISSED = 2
_SECLUDED = 2.2  # card widths from the stock: further than a waste would be
_MOST_LAST_CARDS = 3  # that are tried as the apex


def explain(
    top: Tabletop,
    surfaces: Surfaces,
    rules: Rules,
    like: PatienceTable | None = None,
    apex: Card | None = None,
) -> Explanation | None:
    """The first explanation that nothing speaks against, or else the likeliest. None without any card."""
    first = None
    for explanation in _explanations(top, surfaces, rules, like, apex):
        if not explanation.objection:
            return explanation
        first = first or explanation
    return first


def _explanations(
    top: Tabletop, surfaces: Surfaces, rules: Rules, like: PatienceTable | None, apex: Card | None
) -> Iterator[Explanation]:
    def completed(
        layout: Layout, known: Mapping[PileName, Floats], is_ambiguous: bool = False
    ) -> Explanation:
        layout, held = complete(top, surfaces, layout, rules.rows, rules.face_down)
        is_recognised = bool(apex and 0 in layout.members and _reads_as(layout.members[0], apex))
        return Explanation(top, surfaces, rules, layout, held, known, is_ambiguous, is_recognised)

    found: tuple[Layout, bool] | None = None
    if rules.face_down:
        found = find_face_down(top, surfaces, rules.rows)
    elif top.cards:
        found = find_pyramid(top.cards, surfaces, rules.rows)
    if like is not None and (like.size, like.rules.rows) == (top.picture.size, rules.rows):
        layout, known, recognised = _followed(top, like)
        afresh = found[0].members if found else {}
        has_moved = sum(recognised.get(place) is card for place, card in afresh.items()) > max(
            1, len(layout.members)
        )
        if len(afresh) < len(layout.members) + _ANOTHER_DEAL and not has_moved:
            yield completed(layout, known)
    if found:
        explanation = completed(found[0], {}, found[1])
        yield explanation
        for _ in range(_MOST_ROWS_MISSED):
            if not (apexes := [cell for cell, is_sure in explanation.higher_apexes.items() if is_sure]):
                break
            explanation = completed(_recut(explanation.layout, apexes[0], top.cards, rules.rows), {})
            yield explanation
    if found is None or len(found[0].members) <= 2 or rules.side_piles:
        last_cards = [completed(layout, {}, True) for layout in _last_cards(top, surfaces, rules, apex)]
        yield from sorted(last_cards, key=lambda explanation: len(explanation.spare_piles))


def _recut(layout: Layout, apex: Cell, cards: Sequence[DetectedCard], rows: int) -> Layout:
    """The same rows under a higher apex, for when the finder missed a whole edge of the pyramid."""
    first, left, right = layout.frames[:3, 0]
    members = {triangle(rows)[place]: card for place, card in layout.members.items()}
    return Layout.cut(
        grow(members, np.array([first, right - left, (left + right) / 2 - first]), cards), apex, rows
    )


def _last_cards(top: Tabletop, surfaces: Surfaces, rules: Rules, known: Card | None) -> Iterator[Layout]:
    """The apex alone: a card by itself, away from any other pile."""
    piles = find_piles([card for card in top.cards if card.presence > _SOLID])
    backs = surfaces.face_down_piles([])

    def seclusion(card: DetectedCard) -> tuple[float, float]:
        if top.screen:  # an app's pyramid stands in the middle of its window
            return -abs(project(top.to_screen, card.middle)[0] - top.screen.middle), 0
        others = [*backs, *(pile.top.middle for pile in piles if pile.top is not card)]
        nearest = min((float(np.hypot(*card.middle - other)) for other in others), default=0)
        return round(min(nearest, _SECLUDED + PILE_STEP * (rules.wastes - 1)), 1), -card.middle[1]

    lone = sorted((pile.top for pile in piles if len(pile.cards) == 1), key=seclusion, reverse=True)
    lone = [card for card in lone if known is None or _reads_as(card, known)]
    for apex in lone[:_MOST_LAST_CARDS]:
        upright = next(each for each in lone_lattices(apex, [apex]) if each.steps([(0, 0)])[0, 2, 1] >= 0)
        yield Layout.cut(upright, (0, 0), rules.rows)


def _reads_as(card: DetectedCard, known: Card) -> bool:
    (seen,) = identify([CardEvidence((), card.corners)])
    return seen.card is not None and known.could_be(seen.card)


def _followed(
    top: Tabletop, earlier: PatienceTable
) -> tuple[Layout, dict[PileName, Floats], dict[int, DetectedCard]]:
    """An earlier picture's places and piles, moved as the cards have; and those cards."""
    to_table = np.linalg.inv(top.to_picture)
    before = Layout(map_frames(to_table, earlier.frames), {})
    recognised = _recognised(earlier, before, top.cards)
    layout, motion = follow_pyramid(before, top.cards, recognised)
    middles = {
        name: project(to_table, np.array(outline)).mean(0) for name, outline in earlier.pile_outlines.items()
    }
    return layout, {name: motion @ (*middle, 1) for name, middle in middles.items()}, recognised


def _recognised(
    earlier: PatienceTable, layout: Layout, cards: Sequence[DetectedCard]
) -> dict[int, DetectedCard]:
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
            recognised[place] = min(same, key=lambda card: np.hypot(*card.middle - layout.frames[place, 0]))
    return recognised
