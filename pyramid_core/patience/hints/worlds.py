"""Fills in what we do not know of a position, so that a search has whole games to work on.

What lies face down is unseen by the player too, and stays hidden from the search. Anything else that is
unknown (a card not made out, an uncounted pile, the pass) is sampled, and makes the hint an estimate.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from pyramid_core.cards import KING, Card
from pyramid_core.patience.piles import UNKNOWN, PileName, PyramidCard
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules

WORLDS = 64
UNSEEN = 0
# In games played by the hints, about this many pile cards have gone for each card gone from the pyramid.
PILE_CARDS_PER_POINT = 0.6


class World(NamedTuple):
    """A game that fits what has been seen, in ranks."""

    rules: Rules
    pyramid: Sequence[int | None]
    piles: Mapping[PileName, Sequence[int]]
    """Each with its top last."""
    hidden: Sequence[int]
    """What the UNSEEN cards are: the pyramid's, and then the stock's from its bottom. Searches shuffle it."""
    redeals: int | None
    fresh: bool


def is_estimate(view: Position) -> bool:
    """Whether more is unknown than the order of the cards that lie face down."""
    face_down = len(_face_down_places(view)) + view.stock[view.rules.face_up_stock :].count(None)
    is_counted = all(pile.counted for pile in view.piles.values()) and face_down == len(view.unseen())
    return not (is_counted and (view.pass_known or view.rules.passes is None))


def worlds_for(view: Position, seed: int) -> list[World]:
    """The one world there is or, for an estimate, a sample of the likely ones."""
    unseen = [card.rank for card in view.unseen()]
    if not is_estimate(view):
        return [_filled(view, unseen, Counter(), view.passes_left)]
    random, history = Random(seed), _History(view, unseen)
    return [history.sample(random) for _ in range(WORLDS)]


def true_world(position: Position) -> World:
    """A game whose cards are all known, with those that the player cannot see hidden as they really lie."""
    view = position.view()
    hidden = [position.card_at(place) for place in _face_down_places(view)]
    hidden += [card for card, seen in zip(position.stock[::-1], view.stock[::-1], strict=True) if not seen]
    return _filled(view, [card.rank for card in hidden if card], Counter(), view.passes_left)


def most_generous(view: Position) -> World:
    """Each unknown pyramid card goes alone, and all else that may be in play is in the stock.

    Whatever clears the pyramid in any real world clears it here, given a free pick of that stock.
    """
    cards = chain(view.unseen(), *(pile.cards for pile in view.piles.values()))
    piles: dict[PileName, list[int]] = {name: [] for name in view.piles}
    piles["stock"] = [card.rank for card in cards if card]
    pyramid = [KING if card is UNKNOWN else _rank(card) for card in view.pyramid]
    return World(view.rules, pyramid, piles, (), 0, False)


def _rank(card: PyramidCard) -> int | None:
    return card.rank if isinstance(card, Card) else card and UNSEEN


def _face_down_places(view: Position) -> list[int]:
    if not view.rules.face_down:
        return []
    exposed = view.exposed()
    return [place for place, card in enumerate(view.pyramid) if card is UNKNOWN and place not in exposed]


def _filled(view: Position, ranks: list[int], under: Counter[PileName], redeals: int | None) -> World:
    """Deals `ranks` to the unknown cards, and to so many more `under` each pile. The rest stay hidden."""
    face_down = _face_down_places(view)
    pyramid = [
        ranks.pop() if card is UNKNOWN and place not in face_down else _rank(card)
        for place, card in enumerate(view.pyramid)
    ]
    piles = {}
    for name, pile in view.piles.items():
        cards = (None,) * under[name] + pile.cards
        hidden = len(cards) - view.rules.face_up_stock if name == "stock" else 0
        piles[name] = [
            card.rank if card else UNSEEN if depth < hidden else ranks.pop()
            for depth, card in enumerate(cards)
        ]
    return World(view.rules, pyramid, piles, ranks, redeals, view.fresh)


class _History:
    """Samples what may have happened unseen: which cards have gone, how the rest lie, and the pass."""

    def __init__(self, view: Position, unseen: list[int]) -> None:
        in_play, piles, rules = view.cards_in_play(), view.piles, view.rules
        uncounted = [rule for rule in rules.piles if not piles[rule.name].counted]
        talon = sum(len(piles[rule.name].cards) for rule in rules.piles if rule.role != "reserve")
        self.view, self.pool, self.unknown = view, Counter(unseen), in_play.count(None)
        self.wastes = [rule.name for rule in uncounted if rule.role == "waste"]
        self.talon_room = rules.stock_size - talon if self.wastes or not view.stock_counted else 0
        self.reserve_room = [
            rule.name
            for rule in uncounted
            if rule.role == "reserve"
            for _ in rule.dealt[len(piles[rule.name].cards) :]
        ]
        shown = Counter(card.rank for card in in_play if card)
        self.needed = Counter({rank: shown[KING - rank] - shown[rank] for rank in range(1, KING)}) & self.pool

    def sample(self, random: Random) -> World:
        view = self.view
        reserve = random.sample(self.reserve_room, len(self.reserve_room))
        kept = sum(random.random() * view.rules.places >= view.score for _ in reserve)
        gone = round(PILE_CARDS_PER_POINT * view.score * random.uniform(0.5, 1.5))
        ranks = self._still_in_play(random, self.unknown + kept + max(0, self.talon_room - gone))
        spare = len(ranks) - self.unknown
        in_talon = max(0, min(spare - kept, self.talon_room))
        buried = in_talon if self.wastes else 0
        if self.wastes and not view.stock_counted:
            buried = random.randint(0, max(0, min(in_talon - 1, len(self.wastes) * 4 + view.score // 2)))
        under = Counter(reserve[: spare - in_talon] + random.choices(self.wastes or [""], k=buried))
        under["stock"] = in_talon - buried
        redeals = view.passes_left
        if redeals and not view.pass_known:
            redeals -= min(int(random.expovariate(1)), redeals)
        return _filled(view, ranks, under, redeals)

    def _still_in_play(self, random: Random, wanted: int) -> list[int]:
        """About `wanted` of the unseen cards, shuffled. The others were removed: they are kings and pairs."""
        free, ranks = self.pool - self.needed, list(self.needed.elements())
        odd_king = min((wanted - len(ranks)) % 2, free[KING])  # only a king can make up an odd number
        ranks += [KING] * odd_king
        twos = [(KING, KING)] * ((free[KING] - odd_king) // 2)
        twos += [
            (rank, KING - rank) for rank in range(1, 7) for _ in range(min(free[rank], free[KING - rank]))
        ]
        random.shuffle(twos)
        ranks += chain(*twos[: max(0, wanted - len(ranks)) // 2])
        # A misread or mistyped table may fit no real game. It still gets a hint.
        if len(ranks) < self.unknown:
            ranks += random.sample(list((self.pool - Counter(ranks)).elements()), self.unknown - len(ranks))
        random.shuffle(ranks)
        return ranks[: self.unknown + self.talon_room + len(self.reserve_room)]
