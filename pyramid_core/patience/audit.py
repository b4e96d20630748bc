"""Checks a position against the pack, and names each mistake with its place."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pyramid_core.cards import DECK, Card, is_card
from pyramid_core.errors import InputError
from pyramid_core.patience.layout import lying_on, row_of
from pyramid_core.patience.piles import UNKNOWN, Pile, PileRule, PyramidCard
from pyramid_core.patience.rules import Rules
from pyramid_core.patience.state import State
from pyramid_core.phrases import listed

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


def missing(rules: Rules, cards: Iterable[PyramidCard]) -> tuple[Card, ...]:
    """The rest of the packs. A rank that was seen without its suit is given without suits."""
    seen = Counter(card for card in cards if isinstance(card, Card))
    ranks = Counter(card.rank for card in seen.elements())
    rest: list[Card] = []
    for rank in range(1, 14):
        if Card(rank) in seen or (seen and not any(card.suit for card in seen)):
            rest += [Card(rank)] * (4 * rules.packs - ranks[rank])
        else:
            rest += [card for card in DECK[4 * rank - 4 : 4 * rank] for _ in range(rules.packs - seen[card])]
    return tuple(rest)


def unseen(state: State) -> tuple[Card, ...]:
    return missing(state.rules, (*state.cards_in_play(), *state.discards))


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


def where(rule: PileRule) -> str:
    """A pile's name as it stands in a sentence."""
    if rule.role == "reserve" and len(rule.dealt) == 1:
        return "the reserve"
    return rule.label.lower() if rule.label[-1].isdigit() else f"the {rule.name}"


def placed_cards(state: State) -> Iterator[tuple[Card, str]]:
    """Each known card, and where it is."""
    for place, card in enumerate(state.pyramid):
        if isinstance(card, Card):
            yield card, f"in row {row_of(place) + 1}"
    for rule in state.rules.piles:
        yield from ((card, f"in {where(rule)}") for card in state.pile(rule.name).cards if card)
    yield from ((card, "in the discards") for card in state.discards)


def check(state: State) -> None:
    if _is_plain_deal(state):
        return
    _check_types(state)
    _check_sizes(state)
    rules, pyramid = state.rules, state.pyramid
    placed = list(placed_cards(state))
    if clauses := repeats(rules, placed):
        if len(placed) == 52 * rules.packs:
            clauses += absences(rules, (card for card, _ in placed))
        raise DealError("; ".join(clauses))
    for place, card in enumerate(pyramid):
        if card is None and (covers := [pyramid[at] for at in lying_on(place, rules.rows) if pyramid[at]]):
            raise DealError(
                f"row {row_of(place) + 1} has a gap that is still covered by {listed_briefly(covers)} (P3)"
            )
    unknown, spare = state.cards_in_play().count(None), 52 * rules.packs - len(placed)
    if unknown > spare:
        raise DealError(f"{unknown} cards are unknown, but only {spare} are unaccounted for")
    if state.pass_number < 1 or (state.passes_left or 0) < 0:
        raise DealError(f"there is no pass {state.pass_number} under the rules {rules} (P7)")


def _is_plain_deal(state: State) -> bool:
    """A new deal of DECK's own cards. It is the usual case, and the full check costs more than solving it."""
    rules, pyramid, stock = state.rules, state.pyramid, state.stock
    return (
        (type(rules), type(pyramid), type(stock), type(state.pass_number)) == (Rules, tuple, tuple, int)
        and (state.waste, state.side_piles, rules.side_piles, state.discards) == ((), (), (), ())
        and (len(pyramid), len(stock), state.pass_number) == (rules.places, len(DECK) - rules.places, 1)
        and _DECK_IDENTITIES.issubset(map(id, pyramid + stock))
    )


def _check_types(state: State) -> None:
    if not isinstance(state.rules, Rules) or type(state.pass_number) is not int:
        raise DealError("a position needs a Rules object, and a whole number for its pass")
    if not isinstance(state.side_piles, tuple) or not all(
        isinstance(each, Pile) for each in state.side_piles
    ):
        raise DealError("a position's side piles are a tuple of Pile")
    piles = [state.stock, state.waste, state.discards, *(pile.cards for pile in state.side_piles)]
    for cards, others in [(state.pyramid, (None, UNKNOWN)), *((pile, (None,)) for pile in piles)]:
        if not isinstance(cards, tuple) or not all(is_card(card) or card in others for card in cards):
            raise DealError("a position's cards are tuples of Card; use Position.parse for text")
    if None in state.discards:
        raise DealError("the discards list only the cards that are known")


def _check_sizes(state: State) -> None:
    rules = state.rules
    if len(state.pyramid) != rules.places:
        raise DealError(
            f"a pyramid of {rules.rows} rows has {rules.places} places, not {len(state.pyramid)} (P2)"
        )
    if len(state.side_piles) != len(rules.side_piles):
        raise DealError(
            f"the rules {rules} have {len(rules.side_piles)} piles besides a stock and a waste, "
            f"and this position has {len(state.side_piles)}"
        )
    from_stock = len(state.stock) + len(state.waste)
    for rule, pile in zip(rules.side_piles, state.side_piles, strict=True):
        if rule.role == "waste":
            from_stock += len(pile.cards)
        elif len(pile.cards) > len(rule.dealt):
            raise DealError(
                f"{rule.label.lower()} is dealt {len(rule.dealt)}, and cannot hold {len(pile.cards)}"
            )
    if not rules.stock_size and (from_stock or not (state.stock_counted and state.waste_counted)):
        raise DealError(f"there is no stock or waste under the rules {rules}")
    if from_stock > rules.stock_size:
        raise DealError(f"the stock and waste hold at most {rules.stock_size} cards, not {from_stock} (P2)")
