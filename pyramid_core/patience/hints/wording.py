"""Names moves and their gains in a player's words. Every clause can be checked on the table."""

from pyramid_core.cards import KING, RANK_NAMES, Card
from pyramid_core.patience.audit import listed_briefly, where
from pyramid_core.patience.layout import lying_on, row_of
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position
from pyramid_core.phrases import listed

MOST_WANTED = 4
"""A longer list of ranks to look for would help nobody."""


def order(position: Position, move: Move) -> str:
    """ "Take 9♣ with 4♥", "Draw" or "Turn the waste over, for the last time"."""
    is_last = move.kind == "redeal" and position.passes_left == 1 and position.pass_known
    return sentence(doing(position, move))[:-1] + ", for the last time" * is_last


def doing(position: Position, move: Move) -> str:
    """ "take 9♣ with 4♥", "draw" or "turn the waste over"."""
    if move.kind == "remove":
        return f"take {_taken(position, move)}"
    return "draw" if move.kind == "draw" else f"turn {_wastes(position)} over"


def the_doing(position: Position, move: Move) -> str:
    """ "taking 9♣ with 4♥", "drawing" or "turning the waste over"."""
    verb, space, rest = doing(position, move).partition(" ")
    return f"{verb.removesuffix('e')}ing{space}{rest}"


def gains(position: Position, move: Move) -> str:
    return ", and ".join(_gains(position, move)[:2])


def why_turn(position: Position, move: Move) -> str:
    """For a draw or a redeal, when there is nothing to take."""
    if move.kind == "redeal":
        return "the stock is empty"
    return "nothing on show makes 13" if position.asks is None else "no two cards that are known make 13"


def after_drawing(position: Position) -> str | None:
    """What to look out for."""
    if not position.stock and not position.stock_counted and position.passes_left != 0:
        return f"If the stock is empty, turn {_wastes(position)} over."
    if position.legal_moves()[0].cards:
        return None
    coming = {card.rank for card in (*filter(None, position.stock), *position.unseen())}
    exposed = filter(None, map(position.card_at, position.exposed()))
    wanted = [_a(rank) for rank in sorted({KING - card.rank for card in exposed} & coming)]
    return f"Look for {listed(wanted, 'or')}." if 1 <= len(wanted) <= MOST_WANTED else None


def ending(position: Position) -> str:
    """For a position that has no move worth making."""
    if position.is_won:
        return "You have won."
    if (asks := position.asks) is not None:
        if isinstance(asks, int):
            return f"Say which card is exposed in row {row_of(asks) + 1}."
        place = "under the waste's top" if asks == "under" else f"on top of {_pile(position, asks)}"
        return f"Say which card is {place}, or that there is none."
    score = f"You removed {position.score} of the pyramid's {position.rules.places} cards."
    if position.is_over:
        return f"No move is left. {score}"
    return f"The game is over, since no draw can bring up anything more to remove. {score}"


def card_in_pyramid(position: Position, place: int) -> str:
    card = position.card_at(place)
    assert card
    return f"the {card.pretty}" + f" in row {row_of(place) + 1}" * (position.pyramid.count(card) > 1)


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _taken(position: Position, move: Move) -> str:
    if move.places == ("waste", "under"):
        return f"the {move.cards[0].pretty} on the waste with the {move.cards[1].pretty} under it"
    names = [_name(position, move, card, place) for card, place in zip(move.cards, move.places, strict=True)]
    return " with ".join(names)


def _wastes(position: Position) -> str:
    return "the wastes" if position.rules.wastes > 1 else "the waste"


def _pile(position: Position, name: str) -> str:
    return next(where(rule) for rule in position.rules.piles if rule.name == name)


def _name(position: Position, move: Move, card: Card, place: Place) -> str:
    if not isinstance(place, int):
        return f"the {card.pretty} {'in' if place.startswith('reserve') else 'on'} {_pile(position, place)}"
    if place in move.ambiguous:
        row = row_of(place)
        before = sum(other == card for at, other in enumerate(position.pyramid[:place]) if row_of(at) == row)
        alike = sum(other == card for at, other in enumerate(position.pyramid) if row_of(at) == row)
        which = "" if alike == 1 else ("first ", "second ", "third ", "fourth ", "next ")[min(before, 4)]
        return f"the {which}{card.pretty} in row {row + 1}"
    return card.pretty if card.suit else f"the {card.pretty}"


def _gains(position: Position, move: Move) -> list[str]:
    """What a removal achieves, the most telling first."""
    after = position.apply(move)
    if after.is_won:
        return ["it wins the game"]
    clauses = ["a king goes alone"] * (len(move.cards) == 1)
    if after.score == position.rules.places > position.score:
        clauses.append("it clears the pyramid")
    freed = [place for place in after.exposed() if place not in position.exposed()]
    columns = [place for place in move.places if isinstance(place, str) and place.startswith("column")]
    if known := _the_cards(after, [*freed, *columns]):
        clauses.append(f"it frees {known}")
    if unknown := sum(not after.card_at(place) for place in freed):
        verb = "turns up" if position.rules.face_down else "frees"
        clauses.append(f"it {verb} {'another card' if unknown == 1 else f'{unknown} more cards'}")
    if len(move.cards) == 2 and not _has_partners(after, move):
        clauses.append("neither has another partner left")
    if "waste" in move.places and position.rules.wastes == 1:
        clauses.append("it empties the waste" if after.pile("waste").is_empty else "it shortens the waste")
    elif not freed:
        rows = position.rules.rows
        under = [
            at for at in range(len(after.pyramid)) if not set(lying_on(at, rows)).isdisjoint(move.places)
        ]
        if half_freed := _the_cards(after, [*under]):
            clauses.append(f"it half uncovers {half_freed}")
    return clauses or ["they make 13"]


def _the_cards(position: Position, places: list[Place]) -> str:
    names = [f"the {card.pretty}" for card in map(position.card_at, places) if card]
    return listed_briefly(names) if names else ""


def _has_partners(after: Position, move: Move) -> bool:
    ranks = {card.rank for card in move.cards}
    return any(card and card.rank in ranks for card in (*after.cards_in_play(), *after.unseen()))


def _a(rank: int) -> str:
    return f"{'an' if rank in (1, 8) else 'a'} {RANK_NAMES[rank - 1]}"
