"""Names the cards together: they share one language, and the pack holds each only once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyramid_core import Card
from pyramid_core.cards import DECK
from vision.arrays import Floats
from vision.detect.corners import Corner
from vision.detect.sighting import Outline, Sighting
from vision.detect.symbols import GLYPHS, LANGUAGES

_RANK_GLYPHS = np.array([[GLYPHS.index(glyph) for glyph in glyphs] for glyphs in LANGUAGES.values()])
_LANGUAGE_ODDS = np.array([{"English": 25, "German": 3}.get(name, 1) for name in LANGUAGES])
_SURE = 0.97
_LEGIBLE = 0.35  # below this chance of the likeliest rank, a card is unread
_OUTSIDE_THE_PACK = 2e-4  # the weight of a reading that the pack has no room for


@dataclass(frozen=True)
class CardEvidence:
    """What is known of the card in one place."""

    outline: Outline
    corners: tuple[Corner, ...] = ()
    doubtful: bool = False  # however clear its index, the card may not belong in this place
    told: Card | None = None  # a person's word, which outranks the picture


def identify(evidence: Sequence[CardEvidence], packs: int = 1) -> list[Sighting]:
    if not evidence:
        return []
    likelihoods = _likelihoods(evidence)
    chances = _share_out(likelihoods, packs)
    taken: Counter[Card] = Counter()
    sightings = {}
    for i in sorted(range(len(evidence)), key=lambda i: (evidence[i].told is None, -chances[i].max())):
        spare = np.array([taken[card] < packs for card in DECK])
        sightings[i] = sighting = _sighting(evidence[i], likelihoods[i], chances[i], spare)
        taken.update([sighting.card] if sighting.card else [])
    return [sightings[i] for i in range(len(evidence))]


def _pooled(readings: list[Floats], corners: Sequence[Corner]) -> Floats:
    """A card's corners are one design printed twice, so they count for less than independent witnesses."""
    weights = np.array([corner.presence for corner in corners])
    votes = [
        np.log(weight * reading + (1.001 - weight) / len(reading))
        for weight, reading in zip(weights, readings, strict=True)
    ]
    odds = np.exp(np.sum(votes, 0) / max(1, weights.sum()) ** 0.4)
    return np.asarray(odds / odds.sum())


def _likelihoods(evidence: Sequence[CardEvidence]) -> Floats:
    """For each place, how well each card of DECK fits what was seen there."""
    glyphs, suits = np.full((len(evidence), len(GLYPHS)), 1 / len(GLYPHS)), np.full((len(evidence), 4), 0.25)
    for i, place in enumerate(evidence):
        if place.corners:
            glyphs[i] = _pooled([corner.glyphs for corner in place.corners], place.corners)
            suits[i] = _pooled([corner.suits for corner in place.corners], place.corners)
    told = np.array([[_fits(card, place.told) for card in DECK] for place in evidence]).reshape(-1, 13, 4)
    ranks = glyphs[:, _RANK_GLYPHS] * told.max(2)[:, None]  # place, language, rank
    # Each card's language is judged by all the others: a V is a jack beside an R, and a queen beside an H.
    support = np.log(ranks.sum(2) + 3e-3)
    others = support.sum(0) - support
    languages = _LANGUAGE_ODDS * np.exp(others - others.max(1, keepdims=True))
    ranks = np.einsum("pl,plr->pr", languages / languages.sum(1, keepdims=True), ranks) + 1e-9
    fits = (ranks[:, :, None] * suits[:, None] * told).reshape(len(evidence), -1)
    return np.asarray(fits / fits.sum(1, keepdims=True))


def _fits(card: Card, told: Card | None) -> bool:
    return told is None or (card.rank == told.rank and told.suit in (None, card.suit))


def _share_out(likelihoods: Floats, packs: int) -> Floats:
    """Each place's chance of holding each card, given that no card is in two places.

    This is belief propagation over the assignment problem (Williams and Lau, 2014). Unlike the single best
    assignment, it also tells how close the runners-up were.
    """
    weights = np.tile(likelihoods, packs)
    outside = np.where((likelihoods == 0).any(1, keepdims=True), 1e-9, _OUTSIDE_THE_PACK)  # told cards stay
    available = np.ones_like(weights)
    for _ in range(40):
        wanted = weights * available
        claims = weights / (outside + wanted.sum(1, keepdims=True) - wanted).clip(1e-12)
        available = 1 / (1 + (claims.sum(0) - claims).clip(0))
    chances = (weights * available).reshape(len(weights), packs, -1).sum(1) + outside * likelihoods
    return np.asarray(chances / chances.sum(1, keepdims=True))


def _sighting(place: CardEvidence, likelihoods: Floats, chances: Floats, spare: Floats) -> Sighting:
    if place.told is not None:
        return Sighting(
            card=place.told, sure=place.told.suit is not None, rank_sure=True, outline=place.outline
        )
    best = int((chances * (spare + 1e-3)).argmax())
    card: Card | None = DECK[best]
    rank_chance = chances.reshape(13, 4).sum(1)[best // 4]
    rank_seen = likelihoods.reshape(13, 4).sum(1)[best // 4]
    if not place.corners or rank_chance < _LEGIBLE:
        card = None
    # The pack may choose between readings, but nothing is sure that the picture itself speaks against.
    rank_sure = card is not None and not place.doubtful and rank_chance > _SURE and rank_seen > 0.3
    likeliest = np.argsort(-(chances + 0.1 * likelihoods))[:5]
    return Sighting(
        card=card,
        sure=bool(rank_sure and spare[best] and chances[best] > _SURE and likelihoods[best] > 0.2),
        rank_sure=bool(rank_sure),
        outline=place.outline,
        alternatives=tuple(DECK[i] for i in likeliest if DECK[i] != card and place.corners),
    )
