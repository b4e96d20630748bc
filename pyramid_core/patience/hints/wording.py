"""Says why a move is hinted, in a player's words. Every clause is a fact that can be checked on the table."""

from collections.abc import Iterator

from pyramid_core.cards import KING, RANK_NAMES, Card
from pyramid_core.patience.audit import listed_briefly
from pyramid_core.patience.layout import lies_under, row_of
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position
from pyramid_core.phrases import listed


def reason(position: Position, move: Move) -> str:
    if move.kind == "redeal":
        left = position.passes_left
        last = ", for the last time" if left == 1 and position.pass_known else ""
        return f"Turn the waste over{last}: {_why_turn(position, 'the stock is empty')}."
    if move.kind == "draw":
        return f"Draw: {_why_turn(position, 'nothing on show makes 13')}.{_wanted(position)}"
    gains = list(_gains(position, move))[:2]
    return f"Take {taking(position, move)}: {', and '.join(gains)}."


def taking(position: Position, move: Move) -> str:
    """ "9♣ with the 4♥ on the waste"."""
    if move.places == ("waste", "under"):
        return f"the {move.cards[0].pretty} on the waste with the {move.cards[1].pretty} under it"
    names = [_name(position, move, card, place) for card, place in zip(move.cards, move.places, strict=True)]
    return " with ".join(names)


def doing(position: Position, move: Move) -> str:
    """ "take 9♣ with 4♥", "draw" or "turn the waste over"."""
    if move.kind == "remove":
        return f"take {taking(position, move)}"
    return "draw" if move.kind == "draw" else "turn the waste over"


def ending(position: Position) -> str:
    if position.is_won:
        return "You have won."
    if position.asks:
        return f"Say which card is on top of the {position.asks}, or that it is empty."
    return f"No move is left. You removed {position.score} of the pyramid's {position.rules.places} cards."


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _name(position: Position, move: Move, card: Card, place: Place) -> str:
    if not isinstance(place, int):
        return f"the {card.pretty} on the {place}"
    if place in move.ambiguous:
        row = row_of(place)
        before = sum(other == card for at, other in enumerate(position.pyramid[:place]) if row_of(at) == row)
        alike = sum(other == card for at, other in enumerate(position.pyramid) if row_of(at) == row)
        which = "" if alike == 1 else ("first ", "second ", "third ", "fourth ", "next ")[min(before, 4)]
        return f"the {which}{card.pretty} in row {row + 1}"
    return card.pretty if card.suit else f"the {card.pretty}"


def _gains(position: Position, move: Move) -> Iterator[str]:
    """What a removal achieves, the most telling first."""
    after = position.apply(move)
    if after.is_won:
        yield "it wins the game"
        return
    if len(move.cards) == 1:
        yield "a king goes alone"
    if after.score == position.rules.places > position.score:
        yield "it clears the pyramid"
    was_exposed = position.exposed()
    freed = [card for place in after.exposed() if place not in was_exposed and (card := after.pyramid[place])]
    if freed:
        yield f"it frees {listed_briefly([f'the {card.pretty}' for card in freed])}"
    was_legal = {frozenset(old.cards) for old in position.legal_moves()}
    for new in after.legal_moves():
        if len(new.cards) == 2 and frozenset(new.cards) not in was_legal:
            yield f"{new.cards[0].pretty} can then go with {new.cards[1].pretty}"
            break
    if len(move.cards) == 2 and position.waste_counted and _partners_left(after, move.cards[0]) == 0:
        yield "neither has another partner left"
    if "waste" in move.places:
        yield "it shortens the waste" if after.waste or not after.waste_counted else "it empties the waste"
    elif not freed:
        half_freed = [
            card.pretty
            for deep, card in enumerate(after.pyramid)
            for place in move.places
            if card
            and isinstance(place, int)
            and lies_under(deep, place)
            and row_of(place) == row_of(deep) + 1
        ]
        if half_freed:
            yield f"it half uncovers {listed_briefly([f'the {name}' for name in half_freed])}"
        elif len(move.cards) == 2:
            yield "they make 13"


def _cards_in_play(position: Position) -> list[Card]:
    return [*filter(None, position.pyramid + position.stock + position.waste), *position.unseen()]


def _partners_left(position: Position, card: Card) -> int:
    return sum(other.rank + card.rank == KING for other in _cards_in_play(position))


def _why_turn(position: Position, when_stuck: str) -> str:
    """Why to draw or redeal, and above all why a pair on show is being held back."""
    held = next((move for move in position.legal_moves() if move.kind == "remove"), None)
    if held is None:
        return when_stuck
    pair = " and ".join(card.pretty for card in held.cards)
    for card, place in zip(held.cards, held.places, strict=True):
        if rival := _needier_partner(position, card, place):
            return f"leave {pair} for now, as the {card.pretty} may be needed for {rival}"
    if held.is_within_pyramid and len(held.cards) == 2:
        return f"{pair} can still be taken later, and the stock may have a better use for one of them"
    return f"leave {pair} for now, since taking {'them' if len(held.cards) == 2 else 'it'} plays out worse"


def _needier_partner(position: Position, card: Card, place: Place) -> str | None:
    """Another card that this one could be saved for."""
    exposed = position.exposed()
    for at, other in reversed(list(enumerate(position.pyramid))):
        in_line = isinstance(place, int) and lies_under(at, place)
        if other and other.rank + card.rank == KING and at not in exposed and not in_line:
            return f"the {other.pretty} in row {row_of(at) + 1}"
    for other in reversed(position.waste[:-1]) if isinstance(place, int) else ():
        if other and other.rank + card.rank == KING:
            return f"the {other.pretty} buried in the waste"
    return None


def _wanted(position: Position) -> str:
    if not position.stock and not position.stock_counted and position.passes_left != 0:
        return " If the stock is empty, turn the waste over."
    if any(move.kind == "remove" for move in position.legal_moves()):
        return ""
    coming = {card.rank for card in (*filter(None, position.stock), *position.unseen())}
    exposed = filter(None, map(position.card_at, position.exposed()))
    wanted = [_a(rank) for rank in sorted({KING - card.rank for card in exposed} & coming)]
    if not 1 <= len(wanted) <= 4:
        return ""
    return f" Look for {listed(wanted, 'or')}."


def _a(rank: int) -> str:
    return f"{'an' if rank in (1, 8) else 'a'} {RANK_NAMES[rank - 1]}"
