"""Fills in what the player has not seen, so that a search has whole positions to work on."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from random import Random
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience.position import Position

WORLDS = 64
# In games played by the hints, about this many pile cards have gone for each card gone from the pyramid.
PILE_CARDS_PER_POINT = 0.6


class World(NamedTuple):
    """A position that fits what has been seen."""

    position: Position
    hidden: int
    """A bit for each unseen stock card, counting from the bottom of the waste. The search shuffles these."""


def is_estimate(view: Position) -> bool:
    """Whether more is unknown than the order of the stock."""
    is_counted = view.stock_counted and view.waste_counted and view.stock.count(None) == len(view.unseen())
    return not (is_counted and (view.pass_known or view.rules.passes is None))


def worlds_for(view: Position, seed: int) -> list[World]:
    """The one world there is or, for an estimate, a sample of the likely ones."""
    unseen = view.unseen()
    if not is_estimate(view):
        return [_filled(view, list(unseen))]
    random = Random(seed)
    return [_likely_world(view, unseen, random) for _ in range(WORLDS)]


def most_generous(view: Position) -> Position:
    """Every card that may still be in play, in one stock. No world has more to clear the pyramid with."""
    return replace(view, stock=(*filter(None, view.waste + view.stock), *view.unseen()), waste=())


def _filled(view: Position, cards: list[Card]) -> World:
    hidden = sum(1 << index for index, card in enumerate(view.stock, len(view.waste)) if card is None)
    stock, waste = (tuple([card or cards.pop() for card in pile]) for pile in (view.stock, view.waste))
    return World(replace(view, stock=stock, waste=waste), hidden)


def _likely_world(view: Position, unseen: tuple[Card, ...], random: Random) -> World:
    rules, piles = view.rules, view.stock + view.waste
    fewest = wanted = most = piles.count(None)
    if not (view.stock_counted and view.waste_counted):
        most += rules.stock_size - len(piles)
        wanted = max(fewest, most - round(PILE_CARDS_PER_POINT * view.score * random.uniform(0.5, 1.5)))
    cards = _still_in_play(view, unseen, random, range(fewest, most + 1), wanted)
    spare = len(cards) - fewest
    buried = 0 if view.waste_counted else spare
    if not (view.stock_counted or view.waste_counted):
        buried = random.randint(0, max(0, min(spare - 1, 4 + view.score // 2)))
    later_passes = 0 if view.pass_known else min(int(random.expovariate(1)), view.passes_left or 0)
    counted = replace(
        view,
        stock=view.stock + (None,) * (spare - buried),
        waste=(None,) * buried + view.waste,
        pass_number=view.pass_number + later_passes,
    )
    return _filled(counted, cards)


def _still_in_play(
    view: Position, unseen: tuple[Card, ...], random: Random, sizes: range, wanted: int
) -> list[Card]:
    """About `wanted` of the unseen cards, shuffled. The others were removed, so they are kings and pairs."""
    shown = Counter(card.rank for card in view.pyramid + view.stock + view.waste if card)
    pool = Counter(card.rank for card in unseen)
    needed = Counter({rank: shown[KING - rank] - shown[rank] for rank in range(1, KING)}) & pool
    free = pool - needed
    needed[KING] = min((wanted - needed.total()) % 2, free[KING])  # only a king can make up an odd number
    twos = [(KING, KING)] * ((free[KING] - needed[KING]) // 2)
    twos += [(rank, KING - rank) for rank in range(1, 7) for _ in range(min(free[rank], free[KING - rank]))]
    random.shuffle(twos)
    ranks = [*needed.elements(), *chain(*twos[: max(0, wanted - needed.total()) // 2])]
    # A misread or mistyped table may fit no real game. It still gets a hint.
    ranks += (pool - Counter(ranks)).elements() if len(ranks) < sizes.start else ()
    ranks = ranks[: sizes[-1]]
    random.shuffle(ranks)
    return [Card(rank) for rank in ranks]
