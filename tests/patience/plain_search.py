"""The solver's judge: every move from every position, with no shortcut, under rules written out again."""

import random
from contextlib import suppress
from itertools import combinations, product
from typing import NamedTuple

from pyramid_core import InputError
from pyramid_core.cards import DECK
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.piles import Pile

SWITCHES = ("waste_pairing", "face_up_stock", "must_play", "cover_pair")
STOCKS = (
    {},
    {"fresh_pair": False},
    {"draw": 2},
    {"draw": 3},
    {"draw": 2, "wastes": 2},
    {"draw": 3, "wastes": 3},
)
BESIDE = ({}, {"reserve": 3}, {"columns": 2})
ROW_POINTS = (500, 250, 150, 100, 75, 50, 25)


def rule_sets(stock, beside):
    """Every combination of the other rules that can go with these."""
    for passes, goal, *switches in product(
        (1, 2, 3, None), ("all", "pyramid"), *[(False, True)] * len(SWITCHES)
    ):
        with suppress(InputError):
            yield Rules(
                passes=passes, goal=goal, **dict(zip(SWITCHES, switches, strict=True)), **stock, **beside
            )


EVERY_RULE_SET = list(rule_sets({}, {}))


class Table(NamedTuple):
    """Ranks, with 0 for an emptied place. The stock's top is first, and any other pile's last."""

    pyramid: tuple
    stock: tuple
    wastes: tuple
    reserves: tuple
    redeals: int | None
    fresh: bool

    def ranks(self):
        return [
            rank for pile in (self.pyramid, self.stock, *self.wastes, *self.reserves) for rank in pile if rank
        ]

    def is_won(self, rules):
        return not any(self.pyramid if rules.goal == "pyramid" else self.ranks())

    def cards_taken(self, rules, rank):
        return 4 * rules.packs - self.ranks().count(rank)

    def points(self, rules):
        kings = self.cards_taken(rules, 13)
        pairs = (52 * rules.packs - len(self.ranks()) - kings) // 2
        emptied = [not any(self.pyramid[row * (row + 1) // 2 :]) for row in range(7)]
        return 5 * (kings + pairs) + sum(
            bonus for bonus, done in zip(ROW_POINTS, emptied, strict=True) if done
        )


def table_of(position):
    def ranks(cards):
        return tuple(card.rank if card else 0 for card in cards)

    sides, wastes = [ranks(pile.cards) for pile in position.side_piles], position.rules.wastes
    return Table(
        ranks(position.pyramid),
        ranks(position.stock),
        (ranks(position.waste), *sides[: wastes - 1]),
        tuple(sides[wastes - 1 :]),
        position.passes_left,
        position.fresh,
    )


def reachable(position):
    """Each table that play can reach, with the fewest moves to it, nearest first."""
    rules, level = position.rules, {table_of(position)}
    seen, moves = set(level), 0
    while level:
        yield from ((table, moves) for table in level)
        level = {
            after for table in level if not table.is_won(rules) for after in _successors(rules, table)
        } - seen
        seen |= level
        moves += 1


def plain_search(position):
    """The length of the shortest win, or None, and the best score."""
    best = 0
    for table, moves in reachable(position):
        best = max(best, table.pyramid.count(0))
        if table.is_won(position.rules):
            return moves, best
    return None, best


def _successors(rules, table):
    pyramid, stock, wastes, reserves, redeals, fresh = table
    covers = {}
    for row in range(rules.rows):
        for place in range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2):
            if pyramid[place]:
                lying = (place + row + 1, place + row + 2) if row + 1 < rules.rows else ()
                covers[place] = [other for other in lying if pyramid[other]]
    piles = (*wastes, *reserves)
    available = {place: pyramid[place] for place in covers if not covers[place]}
    available |= {("top", index): pile[-1] for index, pile in enumerate(piles) if pile}
    if stock and rules.face_up_stock:
        available["stock"] = stock[0]
    removals = [(at,) for at, rank in available.items() if rank == 13]
    removals += [(a, b) for a, b in combinations(available, 2) if available[a] + available[b] == 13]
    is_fresh = fresh and rules.fresh_pair and rules.draw == 1 and not rules.face_up_stock
    if len(wastes[0]) > 1 and sum(wastes[0][-2:]) == 13 and (rules.waste_pairing or is_fresh):
        removals.append((("top", 0), ("top", 0)))
    if rules.cover_pair:
        for place, over in covers.items():
            if len(over) == 1 and over[0] in available and pyramid[place] + pyramid[over[0]] == 13:
                removals.append((place, over[0]))

    for gone in removals:
        left = tuple(0 if place in gone else rank for place, rank in enumerate(pyramid))
        kept = tuple(pile[: len(pile) - gone.count(("top", index))] for index, pile in enumerate(piles))
        yield Table(left, stock["stock" in gone :], kept[: len(wastes)], kept[len(wastes) :], redeals, False)
    if rules.must_play and any(at in covers for gone in removals for at in gone):
        return
    if stock:
        dealt = tuple(pile + stock[index : rules.draw : len(wastes)] for index, pile in enumerate(wastes))
        yield Table(pyramid, stock[rules.draw :], dealt, reserves, redeals, True)
    elif any(wastes) and redeals != 0:
        stacked = tuple(rank for pile in reversed(wastes) for rank in pile)
        yield Table(pyramid, stacked, ((),) * len(wastes), reserves, redeals and redeals - 1, False)


def small_position(rng: random.Random, rules, rows, pile, *, keep_rows=False):
    """A game at any stage, with few ranks so that there are many choices. Its cards pair up.

    With `keep_rows`, the rules keep their pyramid, and play has brought it down to so many.
    """
    rules = rules if keep_rows else Rules.parse(f"{rules},rows={rows}")
    places = rows * (rows + 1) // 2
    beside = [rng.choice([len(rule.dealt), rng.randint(0, len(rule.dealt))]) for rule in rules.side_piles]
    size = places + pile + sum(beside)
    kings = rng.choice([count for count in range(5) if count % 2 == size % 2 and count <= size])
    pairs = (size - kings) // 2
    ranks = rng.sample(range(1, 7), min(6, (pairs + 3) // 4 + rng.randrange(3)))
    cards = list(DECK[48 : 48 + kings])
    for rank, suit in rng.sample(list(product(ranks, range(4))), pairs):
        cards += [DECK[4 * rank - 4 + suit], DECK[48 - 4 * rank + suit]]
    rng.shuffle(cards)

    def take(count):
        return tuple(cards.pop() for _ in range(count))

    wastes = [()] * rules.wastes
    for card in take(drawn := rng.choice([0, rng.randint(0, pile)])):
        wastes[rng.randrange(rules.wastes)] += (card,)
    return Position(
        rules,
        pyramid=take(places) + (None,) * (rules.places - places),
        waste=wastes[0],
        side_piles=tuple(map(Pile, [*wastes[1:], *map(take, beside[rules.wastes - 1 :])])),
        stock=take(pile - drawn),
        pass_number=rng.choice([1, rng.randint(1, rules.passes or 2)]),
        fresh=drawn > 0 and rng.random() < 0.5,
    ).check()
