"""Checks a position against the pack, and names each mistake with its place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from pyramid_core.cards import DECK, Card, is_card
from pyramid_core.errors import InputError
from pyramid_core.patience.layout import lying_on, row_of
from pyramid_core.patience.rules import Rules
from pyramid_core.phrases import listed

if TYPE_CHECKING:
    from pyramid_core.patience.position import Position

MOST_NAMED = 6
_DECK_IDENTITIES = frozenset(map(id, DECK))


class DealError(InputError):
    """A deal or position that cannot be read, or cannot exist."""


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=lambda card: (card.rank, card.suit or "")))


def listed_briefly(words: Sequence[object]) -> str:
    """ "a, b and c", cut short where a long list would help nobody."""
    names = list(map(str, words))
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} more"]
    return listed(names)


def missing(rules: Rules, cards: Iterable[Card | None]) -> tuple[Card, ...]:
    """The rest of the packs. A rank that was seen without its suit is given without suits."""
    seen = Counter(card for card in cards if card)
    ranks = Counter(card.rank for card in seen.elements())
    rest: list[Card] = []
    for rank in range(1, 14):
        if Card(rank) in seen or (seen and not any(card.suit for card in seen)):
            rest += [Card(rank)] * (4 * rules.packs - ranks[rank])
        else:
            rest += [card for card in DECK[4 * rank - 4 : 4 * rank] for _ in range(rules.packs - seen[card])]
    return tuple(rest)


def repeats(rules: Rules, placed: Sequence[tuple[Card, str]]) -> list[str]:
    """A clause for each card, or rank, that appears more often than the packs allow."""
    clauses, named = [], set()
    for card, count in Counter(card for card, _ in placed if card.suit).items():
        if count > rules.packs:
            clauses.append(_appears(card, [where for other, where in placed if other == card]))
            named.add(card.rank)
    for rank, count in Counter(card.rank for card, _ in placed).items():
        if count > 4 * rules.packs and rank not in named:
            clauses.append(_appears(Card(rank), [where for other, where in placed if other.rank == rank]))
    return clauses[:MOST_NAMED]


def absences(rules: Rules, cards: Iterable[Card | None]) -> list[str]:
    """A clause naming what a whole deck lacks, if it lacks anything."""
    absent = missing(rules, cards)
    return [f"{listed_briefly(absent)} {'is' if len(absent) == 1 else 'are'} missing"] if absent else []


def _appears(card: Card, places: list[str]) -> str:
    times = "twice" if len(places) == 2 else f"{len(places)} times"
    return f"{card} appears {times}, {listed_briefly(list(dict.fromkeys(places)))}"


def _placed(position: Position) -> Iterator[tuple[Card, str]]:
    for place, card in enumerate(position.pyramid):
        if card is not None:
            yield card, f"in row {row_of(place) + 1}"
    piles = {"stock": position.stock, "waste": position.waste, "discards": position.discards}
    for name, pile in piles.items():
        yield from ((card, f"in the {name}") for card in pile if card is not None)


def check(position: Position) -> None:
    if _is_plain_deal(position):
        return
    _check_types(position)
    rules, pyramid = position.rules, position.pyramid
    if len(pyramid) != rules.places:
        raise DealError(f"a pyramid of {rules.rows} rows has {rules.places} places, not {len(pyramid)} (P2)")
    placed = list(_placed(position))
    if clauses := repeats(rules, placed):
        if len(placed) == 52 * rules.packs:
            clauses += absences(rules, (card for card, _ in placed))
        raise DealError("; ".join(clauses))
    for place, card in enumerate(pyramid):
        if card is None and (covers := [pyramid[at] for at in lying_on(place, rules.rows) if pyramid[at]]):
            raise DealError(
                f"row {row_of(place) + 1} has a gap that is still covered by {listed_briefly(covers)} (P3)"
            )
    piles = position.stock + position.waste
    if len(piles) > rules.stock_size:
        raise DealError(f"the stock and waste hold at most {rules.stock_size} cards, not {len(piles)} (P2)")
    if piles.count(None) > len(unseen := position.unseen()):
        raise DealError(f"{piles.count(None)} cards are unknown, but only {len(unseen)} are unaccounted for")
    if position.pass_number < 1 or (position.passes_left or 0) < 0:
        raise DealError(f"there is no pass {position.pass_number} under the rules {rules} (P7)")


def _is_plain_deal(position: Position) -> bool:
    """A new deal of DECK's own cards. It is the usual case, and the full check costs more than solving it."""
    rules, pyramid, stock = position.rules, position.pyramid, position.stock
    return (
        (type(rules), type(pyramid), type(stock), type(position.pass_number)) == (Rules, tuple, tuple, int)
        and (position.waste, position.discards, position.pass_number) == ((), (), 1)
        and (len(pyramid), len(stock)) == (rules.places, len(DECK) - rules.places)
        and _DECK_IDENTITIES.issubset(map(id, pyramid + stock))
    )


def _check_types(position: Position) -> None:
    if not isinstance(position.rules, Rules) or type(position.pass_number) is not int:
        raise DealError("a position needs a Rules object, and a whole number for its pass")
    for cards in (position.pyramid, position.stock, position.waste, position.discards):
        if not isinstance(cards, tuple) or not all(card is None or is_card(card) for card in cards):
            raise DealError("a position's cards are tuples of Card; use Position.parse for text")
    if None in position.discards:
        raise DealError("the discards list only the cards that are known")
