"""Names the cards together: they share one language, and the pack holds each only once.

The pack may settle what the picture leaves in doubt. It never overrules a clear rank, suit or colour.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyramid_core import Card
from pyramid_core.cards import DECK, RANKS, SUITS
from vision.arrays import Bools, Floats
from vision.detect.corners import Corner
from vision.detect.sighting import Outline, Sighting
from vision.detect.symbols import GLYPHS, LANGUAGES

_RANK_GLYPHS = np.array([[GLYPHS.index(glyph) for glyph in glyphs] for glyphs in LANGUAGES.values()])
_NUMBERS = {card: number for number, card in enumerate(DECK)}
_LANGUAGE_ODDS = np.array(
    [{"English": 25, "German": 3, "French, ace A": 0.5}.get(name, 1) for name in LANGUAGES]
)
_SAME_COLOUR = np.array([[(one in "dh") == (other in "dh") for other in SUITS] for one in SUITS])

# Chances. `_SURE` is the promise made to users; the rest were tuned on the pictures of docs/model.md.
_SURE = 0.97
_LEGIBLE = 0.35  # of the likeliest rank, below which a card is unread
_RANK_SEEN, _CARD_SEEN = 0.3, 0.2  # by the picture alone, below which the pack cannot make it sure
_OUTSIDE_THE_PACK = 2e-4  # of a card that the pack has no room for
_FOREIGN_GLYPH = 3e-3  # of a glyph that is not of the pack's language
_MISREAD = 1e-3  # of a corner's being wrong, however clear it is

_POOLING = 0.4  # n corners count as n ** (1 - this) witnesses, since they are one design printed again
_MOST_ITERATIONS, _SETTLED = 40, 1e-4  # of belief propagation, and the change at which it stops
_ALTERNATIVES = 5
_SEEN_WEIGHT = 0.1  # among those, of a card that the picture suggests but the pack has no room for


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
    told = np.array([place.told is not None for place in evidence])
    chances = _share_out(likelihoods * _left_open(likelihoods), told, packs)
    cards = _deal_out(evidence, chances, packs)
    counts, rank_counts = Counter(cards), Counter(card.rank for card in cards if card)
    return [
        _sighting(
            place,
            card,
            seen,
            weighed,
            duplicate=card is not None and card.suit is not None and counts[card] > packs,
            surplus_rank=card is not None and rank_counts[card.rank] > len(SUITS) * packs,
        )
        for place, card, seen, weighed in zip(evidence, cards, likelihoods, chances, strict=True)
    ]


def _pooled(readings: Floats, presences: Floats, owners: Floats) -> Floats:
    """The chances that each place's corners give together. `owners[place, corner]` is 1 for its own."""
    weights = presences[:, None]
    votes = np.log(weights * readings + (1 + _MISREAD - weights) / readings.shape[1])
    odds = np.exp(owners @ votes / np.maximum(1, owners @ weights) ** _POOLING)
    return np.asarray(odds / odds.sum(1, keepdims=True))


def _likelihoods(evidence: Sequence[CardEvidence]) -> Floats:
    """For each place, how well each card of DECK fits what was seen there."""
    corners = [corner for place in evidence for corner in place.corners]
    owners = np.eye(len(evidence)).repeat([len(place.corners) for place in evidence], 1)
    presences = np.array([corner.presence for corner in corners])
    glyphs = _pooled(np.reshape([c.glyphs for c in corners], (-1, len(GLYPHS))), presences, owners)
    suits = _pooled(np.reshape([c.suits for c in corners], (-1, len(SUITS))), presences, owners)
    allowed = np.ones((len(evidence), len(RANKS), len(SUITS)))
    for i, place in enumerate(evidence):
        if told := place.told:
            allowed[i].flat = [card.rank == told.rank and told.suit in (None, card.suit) for card in DECK]
    ranks = glyphs[:, _RANK_GLYPHS] * allowed.max(2)[:, None]  # place, language, rank
    # Each card's language is judged by all the others: a V is a jack beside an R, and a queen beside an H.
    support = np.log(ranks.sum(2) + _FOREIGN_GLYPH)
    others = support.sum(0) - support
    languages = _LANGUAGE_ODDS * np.exp(others - others.max(1, keepdims=True))
    ranks = np.einsum("pl,plr->pr", languages / languages.sum(1, keepdims=True), ranks) + 1e-9
    fits = (ranks[:, :, None] * suits[:, None] * allowed).reshape(len(evidence), -1)
    return np.asarray(fits / fits.sum(1, keepdims=True))


def _left_open(likelihoods: Floats) -> Bools:
    """The cards that agree with each place's rank, suit and colour, where those are clear."""

    def agreeing(chances: Floats) -> Bools:
        clear = chances > _SURE
        return np.asarray(clear | ~clear.any(1, keepdims=True))

    by_rank = likelihoods.reshape(-1, len(RANKS), len(SUITS))
    ranks, suits = by_rank.sum(2), by_rank.sum(1)
    open_suits = agreeing(suits) & agreeing(suits @ _SAME_COLOUR)
    return np.asarray((agreeing(ranks)[:, :, None] & open_suits[:, None]).reshape(likelihoods.shape))


def _share_out(likelihoods: Floats, told: Bools, packs: int) -> Floats:
    """Each place's chance of holding each card, given that no card is in two places.

    This is belief propagation over the assignment problem (Williams and Lau, 2014). Unlike the single best
    assignment, it also tells how close the runners-up were.
    """
    weights = np.tile(likelihoods, packs)
    outside = np.where(told, 1e-9, _OUTSIDE_THE_PACK)[:, None]
    available = np.ones_like(weights)
    for _ in range(_MOST_ITERATIONS):
        wanted = weights * available
        claims = weights / np.maximum(outside + wanted.sum(1, keepdims=True) - wanted, 1e-12)
        before, available = available, 1 / (1 + np.maximum(claims.sum(0) - claims, 0))
        if np.abs(available / before - 1).max() < _SETTLED:
            break
    chances = (weights * available).reshape(len(weights), packs, -1).sum(1) + outside * likelihoods
    return np.asarray(chances / chances.sum(1, keepdims=True))


def _deal_out(evidence: Sequence[CardEvidence], chances: Floats, packs: int) -> list[Card | None]:
    """A name for each legible place, surest first. A card is named again only where no other is open."""
    cards: list[Card | None] = [place.told for place in evidence]
    told = Counter(cards)
    left = packs - np.array([told[card] for card in DECK])
    room = np.where(left > 0, 1, _MISREAD)
    for i in np.argsort(-chances.max(1), kind="stable").tolist():
        if cards[i] is None and evidence[i].corners:
            best = int((chances[i] * room).argmax())
            if _of_rank(chances[i], best) >= _LEGIBLE:
                cards[i] = DECK[best]
                left[best] -= 1
                room[best] = 1 if left[best] > 0 else _MISREAD
    return cards


def _of_rank(chances: Floats, number: int) -> float:
    """The chance of the rank of `DECK[number]`, in any suit."""
    first = number - number % len(SUITS)
    return float(sum(chances[first : first + len(SUITS)].tolist()))


def _sighting(
    place: CardEvidence,
    card: Card | None,
    likelihoods: Floats,
    chances: Floats,
    *,
    duplicate: bool,
    surplus_rank: bool,
) -> Sighting:
    if place.told is not None:
        return Sighting(card=card, sure=place.told.suit is not None, rank_sure=True, outline=place.outline)
    rank_sure = sure = False
    is_belied = 2 * sum(corner.is_belied for corner in place.corners) > len(place.corners)
    if card is not None and not (place.doubtful or surplus_rank or is_belied):
        number = _NUMBERS[card]
        rank_sure = _of_rank(chances, number) > _SURE and _of_rank(likelihoods, number) > _RANK_SEEN
        sure = rank_sure and not duplicate and chances[number] > _SURE and likelihoods[number] > _CARD_SEEN
    likeliest = (
        (-chances - _SEEN_WEIGHT * likelihoods).argsort()[:_ALTERNATIVES].tolist() if place.corners else ()
    )
    return Sighting(
        card=card,
        sure=bool(sure),
        rank_sure=rank_sure,
        outline=place.outline,
        alternatives=tuple(DECK[i] for i in likeliest if DECK[i] != card),
        duplicate=duplicate,
    )
