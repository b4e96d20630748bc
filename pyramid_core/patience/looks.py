"""What shows of a position, and what a single look tells with nothing known of how it came about."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypeVar

from pyramid_core.cards import Card, CardLike, parse_card
from pyramid_core.errors import quoted
from pyramid_core.patience import _moves
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.piles import UNKNOWN, Pile, PileName, PileRule, PyramidCard, Unknown
from pyramid_core.patience.rules import Rules
from pyramid_core.patience.state import State

Seen: TypeAlias = CardLike | Unknown | None
S = TypeVar("S", bound=State)


def shown_pyramid(state: State) -> tuple[PyramidCard, ...]:
    """With UNKNOWN for each card that lies face down (P14)."""
    if not state.rules.face_down:
        return state.pyramid
    exposed = _moves.exposed(state.pyramid)
    return tuple(card if not card or at in exposed else UNKNOWN for at, card in enumerate(state.pyramid))


def shown_stock(state: State) -> tuple[Card | None, ...]:
    """With None for each card that has not been turned up yet."""
    shown = state.stock[: state.rules.face_up_stock] if state.pass_number == 1 else state.stock
    return shown + (None,) * (len(state.stock) - len(shown))


def one_look(
    kind: type[S],
    rules: Rules,
    pyramid: Iterable[Seen],
    seen: Mapping[PileName, Seen | list[Seen]],
    stock_size: int | None,
    pass_number: int | None,
) -> S:
    names = {rule.name for rule in rules.piles}
    if strays := [name for name in seen if name not in names and seen[name] is not None]:
        raise DealError(f"the rules {rules} have no pile called {quoted(strays[0])}")
    places = tuple(map(_card, pyramid))
    piles = {rule.name: _pile(rule, seen) for rule in rules.piles}
    top = piles["stock"].cards[-1:] if "stock" in piles and rules.face_up_stock else ()
    untouched = all(
        len(piles[rule.name].cards) == len(rule.dealt) or (rule.role == "reserve" and rule.name not in seen)
        for rule in rules.piles
        if rule.role != "stock"
    )
    if all(places) and untouched and stock_size in (None, rules.stock_size):
        stock_size, pass_number = rules.stock_size, pass_number or 1
    if stock_size not in (None, *range(len(top), rules.stock_size + 1)):
        raise DealError(f"the stock holds {len(top)} to {rules.stock_size} cards, not {stock_size!r}")
    waste = piles.get("waste", Pile())
    return kind(
        rules,
        places,
        stock=top + (None,) * ((stock_size or 0) - len(top)),
        waste=waste.cards,
        pass_number=1 if pass_number is None else pass_number,
        stock_counted=stock_size is not None or not rules.stock_size,
        waste_counted=waste.counted,
        pass_known=pass_number is not None or rules.passes == 1,
        side_piles=tuple(piles[rule.name] for rule in rules.side_piles),
    )


def _card(seen: Seen) -> PyramidCard:
    if seen is None or seen is UNKNOWN:
        return seen
    return UNKNOWN if isinstance(seen, str) and seen == str(UNKNOWN) else parse_card(seen)


def _pile(rule: PileRule, seen: Mapping[PileName, Seen | list[Seen]]) -> Pile:
    if rule.name not in seen:
        return Pile(counted=rule.role != "reserve")
    shown = seen[rule.name]
    cards = [card for card in map(_card, shown if isinstance(shown, list) else [shown]) if card]
    is_whole = rule.shows == "all" and (isinstance(shown, list) or len(rule.dealt) == 1)
    return Pile(tuple(None if card is UNKNOWN else card for card in cards), is_whole or not cards)
