"""Reads a game of Pyramid Patience from a picture."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, compress

import numpy as np

from pyramid_core.cards import KING, Card
from pyramid_core.errors import require
from pyramid_core.patience import Rules
from pyramid_core.patience.follow.spots import face_up_talon
from pyramid_core.patience.piles import PileName
from pyramid_core.phrases import listed
from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.detect.corners import Corner, Scan, scan
from vision.detect.pack import CardEvidence
from vision.detect.plane import project
from vision.detect.sighting import Sighting
from vision.layout.advice import advise, duplicates_advice, refusal, row_name
from vision.layout.lattice import triangle
from vision.layout.perspective import map_frames
from vision.layout.places import LayoutError
from vision.layout.screens import is_screenshot
from vision.layout.surfaces import Surfaces
from vision.layout.tabletop import Tabletop, read_closely
from vision.patience.arrangement import HALF_CARD, fan_size
from vision.patience.explanation import Explanation
from vision.patience.locating import explain
from vision.patience.other_rules import Contradiction, OtherGameError, other_piles, other_pyramid
from vision.patience.piles import column_cards, column_step
from vision.patience.pyramid import covered_places
from vision.patience.table import PatienceTable, Spot
from vision.pictures import Picture, load_picture
from vision.video.outlines import frame_of

_SOLID = 0.8  # presence
_EXACT, _BEYOND_DOUBT = 0.98, 0.995  # chances of a rank
_HALF_HIDDEN = 0.98  # the chance that another card lies close by an index
_TINY = 6.3  # pixels across a rank, either way, below which one picture can be sure and wrong


def read_patience(
    picture: Picture, rules: Rules | str = "standard", *, like: PatienceTable | None = None
) -> PatienceTable:
    """Reads the pyramid and the piles beside it. Raises LayoutError, with advice, if there is no pyramid.

    `like` is an earlier picture of the same game from about the same spot. Its places are kept, which
    settles where the last few cards belong, and which pile is which.
    """
    rules = Rules.parse(rules)
    if like is not None:
        require(like, PatienceTable, "like")
    return read_table(Tabletop.of(scan(load_picture(picture))), rules, like)


def read_table(
    top: Tabletop, rules: Rules, like: PatienceTable | None = None, apex: Card | None = None
) -> PatienceTable:
    """If the game's `apex` is known, no other card by itself is taken for the pyramid."""
    read = partial(_read, rules=rules, like=like, apex=apex, least_rank=_TINY)
    try:
        table = read_closely(top, read, lambda reading: reading[1])[0]
    except LayoutError:
        if top.as_screen is None:
            raise
        table = read(top.as_screen)[0]
    else:
        # On a table's terms, an app's empty slots pass for backs or for unread cards.
        if any(seen and not seen.card for seen in table.pyramid) and top.as_screen:
            with suppress(LayoutError):
                table = read(top.as_screen)[0]
    if like is None and not (rules.stock_size or table.rules_that_fit):
        _require_pairs(table)
    return table


def read_scan(
    seen: Scan, rules: Rules, like: PatienceTable | None = None, apex: Card | None = None
) -> PatienceTable:
    """With no second scan from above: video has the next frame instead. The deal may be unfinished."""
    return _read(Tabletop.of(seen), rules, like, apex, 0)[0]


def _read(
    top: Tabletop, rules: Rules, like: PatienceTable | None, apex: Card | None, least_rank: float
) -> tuple[PatienceTable, bool]:
    """The table, and whether a closer look would have nothing to settle.

    No rank is sure that is fewer pixels across than `least_rank`.
    """
    surfaces = Surfaces(top)
    seen = explain(top, surfaces, rules, like, apex)
    if contradiction := other_pyramid(top, surfaces, rules, seen):
        raise _contradicted(contradiction)
    contradiction = (
        other_piles(seen) if seen and not seen.objects_to_the_pyramid and seen.objection != "unread" else None
    )
    if seen is None or seen.objection:
        raise _contradicted(contradiction) if contradiction else _no_pyramid(top, seen)
    table = _table(seen, contradiction, least_rank)
    cards = [*table.sightings.values(), *(card for pile in table.piles.values() for card in pile)]
    face_up = [card for place, card in enumerate(table.pyramid) if card and place not in table.face_down]
    is_settled = all(card.rank_sure for card in (*cards, *face_up)) and not seen.has_unread_faces
    is_settled = is_settled and (all(map(table.piles.get, face_up_talon(rules))) or not top.is_distant)
    advice = (
        *map(str, filter(None, [contradiction])),
        *_advice(seen, table, bool(contradiction)),
        *duplicates_advice(cards),
    )
    return replace(table, advice=advice) if advice else table, is_settled


def _require_pairs(table: PatienceTable) -> None:
    """With no stock every card shows, and those that are gone went in pairs."""
    cards = [*filter(None, table.pyramid), *chain(*table.piles.values())]
    is_a_guess = not any(seen and seen.rank_sure for seen in table.pyramid)  # as a poker pyramid is
    counts = Counter(seen.card.rank for seen in cards if seen.card and (seen.rank_sure or is_a_guess))
    unpaired = sum(max(counts[rank] - counts[KING - rank], 0) for rank in range(1, KING))
    if unpaired > (0 if is_a_guess else len(cards) - counts.total()):
        raise LayoutError(
            "The cards in view do not pair up, so one was missed or a wrong pair was taken. "
            "Show every index of the columns, and keep the discards out of the picture."
        )


def _table(seen: Explanation, contradiction: Contradiction | None, least_rank: float) -> PatienceTable:
    top, layout, assignment = seen.top, seen.layout, seen.assignment
    places = top.outlines(layout.frames)
    tiny = _tiny_places(top, layout.members, least_rank)
    if 2 * len(tiny) > len(layout.members):  # a whole pile could have been missed
        raise refusal("The cards are too small to be read for sure.", top.picture, "Move closer.")
    doubted = seen.misplaced | tiny
    doubted |= {place for place, card in layout.members.items() if _is_indistinct(top, card, least_rank)}
    evidence: dict[Spot, CardEvidence] = {
        place: CardEvidence(
            places[place],
            layout.corners(place, seen.others) if place in layout.members else (),
            place in doubted,
        )
        for place in sorted(seen.held - seen.face_down)
    }
    if not any(card.shows_both_ends for card in top.cards):
        for place in covered_places(seen.rules.rows, seen.held) & evidence.keys():
            evidence[place] = replace(
                evidence[place], corners=tuple(map(_by_colour, evidence[place].corners))
            )
    size = seen.axes[1:] * HALF_CARD
    outlines = {name: top.outline(np.vstack([middle, size])) for name, middle in assignment.middles.items()}
    beneath = {}
    for name, cards in _pile_cards(seen).items():
        pile = assignment.named[name]
        doubtful = name in _unclear_piles(seen) or bool(pile.patch and not pile.top_is_clear)
        # The other way up, a column's order is reversed, and so is that of wastes with no stock to lead them.
        doubtful |= seen.is_ambiguous and (len(cards) > 1 or (seen.rules.wastes > 1 and not seen.backs))
        *lower, evidence[name] = (
            CardEvidence(
                top.outline(card.facing(seen.axes[2])),
                card.corners,
                doubtful or _is_indistinct(top, card, least_rank),
            )
            for card in cards
        )
        if cards[-1] is pile.top and not pile.top_is_clear:
            evidence[name] = replace(evidence[name], doubtful=True)
        beneath[name], outlines[name] = tuple(lower), evidence[name].outline
    return PatienceTable(
        rules=seen.rules,
        size=top.picture.size,
        rules_that_fit=contradiction.rules if contradiction else (),
        observation=contradiction.observation if contradiction else "",
        face_down=seen.face_down,
        pile_outlines=outlines,
        plane=top.to_picture,
        _outlines=places,
        _evidence=evidence,
        _beneath=beneath,
        _layout=layout,
    )


def _is_indistinct(top: Tabletop, card: DetectedCard, least_rank: float) -> bool:
    """Whether a rank that is not beyond doubt has some reason to be wrong."""
    if not card.corners or (chance := max(corner.glyphs.max() for corner in card.corners)) > _BEYOND_DOUBT:
        return False
    if top.is_app:  # its ink is exact, so the rank has run into something else
        return bool(chance < _EXACT)
    is_squeezed = top.detail(card.middle[None])[0, 1] * card.corners[0].height < least_rank
    return bool(is_squeezed) or all(corner.covered > _HALF_HIDDEN for corner in card.corners)


def _tiny_places(top: Tabletop, members: Mapping[int, DetectedCard], least_rank: float) -> set[int]:
    """Those with no index that is so many pixels both across and down."""
    places = [place for place, card in members.items() for _ in card.corners]
    aims = np.array([(c.at, c.right, c.down) for card in members.values() for c in card.corners])
    pixels = np.hypot(*map_frames(top.to_picture, aims.reshape(-1, 3, 2))[:, 1:].T).min(0)
    return members.keys() - compress(places, pixels >= least_rank)


def _by_colour(corner: Corner) -> Corner:
    """A phone's covered card may show no suit, and then its neighbour's is easily taken for it."""
    return replace(corner, suits=(corner.suits + corner.suits[::-1]) / 2)  # clubs, diamonds, hearts, spades


def _pile_cards(seen: Explanation) -> dict[PileName, list[DetectedCard]]:
    """The cards that show in each pile, top last."""
    named, cards = seen.assignment.named, {}
    columns = [rule for rule in seen.rules.piles if rule.shows == "all" and len(rule.dealt) > 1]
    step = column_step((named[rule.name] for rule in columns if rule.name in named), seen.axes)
    for rule in seen.rules.piles:
        if pile := named.get(rule.name):
            if rule in columns:
                cards[rule.name] = column_cards(
                    seen.top,
                    seen.surfaces,
                    pile,
                    seen.axes,
                    step,
                    len(rule.dealt),
                    seen.surfaces.mask(seen.held_frames),
                )
            else:
                cards[rule.name] = pile.fan(fan_size(seen.rules) if rule.role == "waste" else 1)
    return cards


def _unclear_piles(seen: Explanation) -> set[PileName]:
    """Those that may be some other pile. In a new deal, the only face-up pile can only be the stock."""
    is_new_deal = len(seen.held) == seen.rules.places and seen.assignment.named.keys() == {"stock"}
    return set() if is_new_deal else seen.assignment.doubtful


def _advice(seen: Explanation, table: PatienceTable, is_contradicted: bool) -> list[str]:
    unclear = _unclear_piles(seen)
    labels = {
        pile.name: pile.label.lower() if pile.label[-1].isdigit() else f"the {pile.name}"
        for pile in table.rules.piles
    }
    groups: list[tuple[str, Sighting]] = [
        (row_name(triangle(table.rules.rows)[spot][0]), card)
        for spot, card in table.sightings.items()
        if isinstance(spot, int)
    ]
    groups += [
        (labels[name], card)
        for name, cards in table.piles.items()
        for card in cards
        if name not in unclear or not card.card
    ]
    to_table = np.linalg.inv(seen.top.to_picture)
    troubled: dict[str, list[Floats]] = defaultdict(list)
    clear: list[Floats] = []
    if not all(card.rank_sure for _, card in groups):
        for name, card in groups:
            frame = frame_of(project(to_table, np.array(card.outline)))
            (clear if card.rank_sure else troubled[name]).append(frame)
    advice = list(advise(seen.top, troubled, clear))
    if unclear and not is_contradicted:
        taken = [
            f"{cards[-1].card.pretty} for {labels[name]}"
            for name, cards in table.piles.items()
            if name in unclear and cards[-1].card
        ]
        if taken:
            advice.append(
                f"The picture does not say which pile is which: check the choice of {listed(taken)}."
            )
    if len(seen.spare_piles) > 1 and not is_contradicted:
        advice.append(f"{len(seen.spare_piles)} face-up piles are no part of this game, and were left out.")
    return advice


def _contradicted(contradiction: Contradiction) -> LayoutError:
    error = OtherGameError(str(contradiction))
    error.observation, error.rules_that_fit = contradiction
    return error


def _no_pyramid(top: Tabletop, best: Explanation | None) -> LayoutError:
    cards = sum(card.presence > _SOLID for card in top.cards)
    if best and best.objection == "unread":
        found = "Too few of the cards could be read to make out a pyramid."
    elif cards > 1:
        found = f"{cards} cards were found, but not laid out as a pyramid."
    else:
        found = "One card was found, but no pyramid." if cards else "No cards were found."
    if is_screenshot(top.picture):
        usual = "Take a screenshot of the whole game, at full size and with nothing over the cards."
    else:
        usual = "Take the whole pyramid from above, close and in good light, with each index showing."
    return refusal(found, top.picture, usual)
