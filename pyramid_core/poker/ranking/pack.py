"""Poker's one pack: every card has a suit, and none is there twice."""

from collections.abc import Iterable, Mapping

from pyramid_core.cards import DECK, Card, CardsLike, parse_cards
from pyramid_core.errors import InputError

MAX_PLAYERS = {6: 8, 7: 7, 8: 6}  # by the cards dealt to each (K1)

_CODES = {card: code for code, card in enumerate(DECK)}


def check_players(players: int, deal: int = 6) -> None:
    """Refuses a table that one pack cannot serve (K1)."""
    if not isinstance(deal, int) or deal not in MAX_PLAYERS:
        raise InputError(f"each player is dealt 6, 7 or 8 cards, not {deal!r} (K1)")
    if not isinstance(players, int) or not 2 <= players <= MAX_PLAYERS[deal]:
        raise InputError(
            f"a deal of {deal} cards takes 2 to {MAX_PLAYERS[deal]} players, not {players!r} (K1)"
        )


def code_of(card: Card) -> int:
    """How the extensions know a card: by its index in `DECK`."""
    return _CODES[card]


def unseen_codes(seen: Iterable[Card | None]) -> bytes:
    gone = set(seen)
    return bytes(code for card, code in _CODES.items() if card not in gone)


def poker_cards(cards: CardsLike) -> tuple[Card, ...]:
    """Cards from text or objects, refusing a missing suit and a repeat."""
    parsed = parse_cards(cards)
    seen = set()
    for card in parsed:
        if card not in _CODES:
            raise InputError(f"{card} needs a suit: in poker, write {card}c, {card}d, {card}h or {card}s")
        if card in seen:
            raise InputError(f"{card} appears twice")
        seen.add(card)
    return parsed


def refuse_repeats(places: Mapping[str, Iterable[Card | None]]) -> None:
    """Refuses a card that is in two places, which are named like "Ann's top"."""
    found: dict[Card, str] = {}
    for place, cards in places.items():
        for card in filter(None, cards):
            if card in found:
                where = place if found[card] == place else f"{found[card]} and in {place}"
                raise InputError(f"{card} appears twice, in {where}")
            found[card] = place
