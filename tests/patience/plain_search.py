"""The solver's judge: every move from every position, with no shortcut, under rules written out again."""

import random
from itertools import combinations, product

from pyramid_core.cards import DECK
from pyramid_core.patience import Position, Rules

SWITCHES = ("waste_pairing", "face_up_stock", "must_play", "cover_pair")
EVERY_RULE_SET = [
    Rules(passes=passes, goal=goal, **dict(zip(SWITCHES, switches, strict=True)))
    for passes in (1, 2, 3, None)
    for goal in ("all", "pyramid")
    for switches in product((False, True), repeat=len(SWITCHES))
]


def plain_search(position):
    """The length of the shortest win, or None, and the best score. Breadth first, over ranks."""
    rules = position.rules
    piles = (position.pyramid, position.stock, position.waste)
    start = (
        *(tuple(c.rank if c else 0 for c in pile) for pile in piles),
        position.passes_left,
        position.fresh,
    )
    level, seen, moves, best = [start], {start}, 0, 0
    while level:
        for pyramid, stock, waste, *_ in level:
            best = max(best, pyramid.count(0))
            if not any(pyramid) and (rules.goal == "pyramid" or not (stock or waste)):
                return moves, best
        level = {after for state in level for after in _successors(rules, *state)} - seen
        seen |= level
        moves += 1
    return None, best


def _successors(rules, pyramid, stock, waste, redeals, fresh):
    covers = {}
    for row in range(rules.rows):
        for place in range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2):
            if pyramid[place]:
                lying = (place + row + 1, place + row + 2) if row + 1 < rules.rows else ()
                covers[place] = [other for other in lying if pyramid[other]]
    available = {place: pyramid[place] for place in covers if not covers[place]}
    if waste:
        available["waste"] = waste[-1]
    if stock and rules.face_up_stock:
        available["stock"] = stock[0]
    removals = [(at,) for at, rank in available.items() if rank == 13]
    removals += [(a, b) for a, b in combinations(available, 2) if available[a] + available[b] == 13]
    if (
        len(waste) > 1
        and sum(waste[-2:]) == 13
        and (rules.waste_pairing or (fresh and not rules.face_up_stock))
    ):
        removals.append(("waste", "under"))
    if rules.cover_pair:
        for place, over in covers.items():
            if len(over) == 1 and over[0] in available and pyramid[place] + pyramid[over[0]] == 13:
                removals.append((place, over[0]))

    for gone in removals:
        left = tuple(0 if place in gone else rank for place, rank in enumerate(pyramid))
        kept = len(waste) - ("waste" in gone) - ("under" in gone)
        yield left, stock["stock" in gone :], waste[:kept], redeals, False
    if rules.must_play and any(at in covers for gone in removals for at in gone):
        return
    if stock:
        yield pyramid, stock[1:], (*waste, stock[0]), redeals, True
    elif waste and redeals != 0:
        yield pyramid, waste, (), redeals and redeals - 1, False


def small_position(rng: random.Random, rules, rows, pile):
    """A game at any stage, with few ranks so that there are many choices. Its cards pair up."""
    rules = Rules.parse(f"{rules},rows={rows}")
    size = rules.places + pile
    kings = rng.choice([count for count in range(5) if count % 2 == size % 2 and count <= size])
    pairs = (size - kings) // 2
    ranks = rng.sample(range(1, 7), min(6, (pairs + 3) // 4 + rng.randrange(3)))
    cards = list(DECK[48 : 48 + kings])
    for rank, suit in rng.sample(list(product(ranks, range(4))), pairs):
        cards += [DECK[4 * rank - 4 + suit], DECK[48 - 4 * rank + suit]]
    rng.shuffle(cards)
    drawn = rules.places + rng.choice([0, rng.randint(0, pile)])
    return Position(
        rules,
        pyramid=tuple(cards[: rules.places]),
        waste=tuple(cards[rules.places : drawn]),
        stock=tuple(cards[drawn:]),
        pass_number=rng.choice([1, rng.randint(1, rules.passes or 2)]),
        fresh=drawn > rules.places and rng.random() < 0.5,
    ).check()
