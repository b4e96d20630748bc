"""Finds the legal move that a player means, or says which rule stands in its way."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import TYPE_CHECKING

from pyramid_core.cards import KING, Card
from pyramid_core.errors import quoted
from pyramid_core.patience.layout import lying_on
from pyramid_core.patience.move import (
    DRAW,
    REDEAL,
    AmbiguousMoveError,
    IllegalMoveError,
    Mention,
    Move,
    Place,
    place_name,
    read_move,
)

if TYPE_CHECKING:
    from pyramid_core.patience.position import Position


def resolve(position: Position, move: Move | str) -> Move:
    legal = position.legal_moves()
    if move in legal:
        return legal[legal.index(move)]
    meant = read_move(str(move) if isinstance(move, Move) else move)
    if position.is_won:
        raise IllegalMoveError("the game is already won (P8)")
    if not isinstance(meant, Move):
        return _removal(position, legal, meant)
    if meant.kind == "show":
        return _news(position, meant)
    if (DRAW if meant.kind == "draw" else REDEAL) not in legal:
        raise IllegalMoveError(_why_no_turn(position, legal, meant))
    return _told_draw(position, meant) if meant.cards else meant


def resolve_places(position: Position, places: Sequence[Place]) -> Move:
    if not 1 <= len(places) <= 2 or len(set(places)) < len(places):
        raise IllegalMoveError("a move takes one king, or two cards worth 13 (P4)")
    legal = position.legal_moves()
    for move in legal:
        if set(move.places) == set(places):
            return move
    mentions = []
    for place in places:
        card = position.card_at(place) if place in (*range(len(position.pyramid)), *_PILE_PLACES) else None
        if card is None:
            raise IllegalMoveError(f"there is no face-up card at {quoted(place)}")
        mentions.append(Mention(card, place_name(place)))
    raise IllegalMoveError(_why_no_removal(position, mentions))


_PILE_PLACES: tuple[Place, ...] = ("stock", "waste", "under")


def _fits(mention: Mention, card: Card | None, place: Place) -> bool:
    return card is not None and card.could_be(mention.card) and mention.at in (None, place_name(place))


def _removal(position: Position, legal: list[Move], mentions: Sequence[Mention]) -> Move:
    fitting = [
        move
        for move in legal
        if len(move.places) == len(mentions)
        and any(all(map(_fits, order, move.cards, move.places)) for order in permutations(mentions))
    ]
    named = {mention.card for mention in mentions}
    fitting = [move for move in fitting if set(move.cards) == named] or fitting
    if len(fitting) > 1:
        raise AmbiguousMoveError(f"that could be {' or '.join(map(str, fitting))}: say which")
    if not fitting:
        raise IllegalMoveError(_why_no_removal(position, mentions))
    return fitting[0]


def _why_no_removal(position: Position, mentions: Sequence[Mention]) -> str:
    cards = [mention.card for mention in mentions]
    if position.is_won:
        return "the game is already won (P8)"
    if len(cards) == 1 and cards[0].rank != KING:
        return f"only a king goes alone; {cards[0]} needs a card worth {KING - cards[0].rank} (P4)"
    if (total := sum(card.rank for card in cards)) != KING:
        return f"{cards[0]} and {cards[1]} make {total}, not 13 (P4)"
    obstacles = [_obstacle(position, mention, mentions) for mention in mentions]
    return next(filter(None, obstacles), "those cards cannot be taken together (P4)")


def _obstacle(position: Position, mention: Mention, pair: Sequence[Mention]) -> str | None:
    """Why a card is not available; None if it is. Of several like cards, the nearest to play is meant."""
    card, rules = mention.card, position.rules
    available: list[Place] = [*position.exposed(), "waste", "stock"]
    if any(_fits(mention, position.card_at(at), at) for at in available):
        return None
    if _fits(mention, position.card_at("under"), "under") and any(
        _fits(other, position.waste_top, "waste") for other in pair if other != mention
    ):
        if rules.face_up_stock:
            return "with the stock face up, two waste cards never pair (P6)"
        return f"{position.waste_top} could pair with {card} under it only straight after being drawn (P6)"
    for place in reversed(range(len(position.pyramid))):
        if _fits(mention, position.pyramid[place], place):
            covers = [str(cover) for at in lying_on(place, rules.rows) if (cover := position.pyramid[at])]
            return f"{card} is still covered by {' and '.join(covers)} (P3)"
    if any(_fits(mention, buried, "waste") for buried in position.waste):
        return f"{card} is buried in the waste, and nothing is dug out of it (P4)"
    if mention.at:
        return f"there is no {card} face up at {mention.at}"
    if any(hidden and hidden.could_be(card) for hidden in position.stock):
        return f"{card} is still in the stock (P4)"
    if position.is_known or any(gone == card for gone in position.discards):
        return f"{card} has already been removed"
    return f"{card} is not on show (P4)"


def _why_no_turn(position: Position, legal: list[Move], move: Move) -> str:
    if move.kind == "draw" and not position.stock and position.stock_counted:
        return "the stock is empty (P5)" + ("; redeal first (P7)" if REDEAL in legal else "")
    if move.kind == "redeal":
        if position.stock:
            return "the stock must be empty before a redeal (P7)"
        if position.passes_left == 0:
            passes = position.rules.passes
            return f"no pass is left: these rules allow {'only one' if passes == 1 else passes} (P7)"
        if not position.waste and position.waste_counted:
            return "there is no waste to turn over (P7)"
    for removal in legal:
        if removal.kind == "remove" and isinstance(removal.places[0], int):
            return f"{removal} can be taken, and must_play allows no {move.kind} until it is (P5)"
    return "the game is lost: drawing can reach no further removal (P8)"


def _told_draw(position: Position, move: Move) -> Move:
    known = position.stock[0] if position.stock else None
    if known is None:
        _check_unseen(position, move.cards[0])
        return move
    if not known.could_be(move.cards[0]):
        raise IllegalMoveError(f"the stock's top card is {known}, not {move.cards[0]} (P5)")
    return DRAW


def _news(position: Position, move: Move) -> Move:
    pile = move.places[0]
    cards, counted = position.waste[::-1], position.waste_counted
    if pile == "stock":
        cards, counted = position.stock, position.stock_counted
    if not move.cards:
        if cards:
            raise IllegalMoveError(f"the {pile} is not empty: it still holds {len(cards)}")
    elif pile == "stock" and not position.rules.face_up_stock:
        raise IllegalMoveError(
            f"the stock is face down (P2); tell a card as it is drawn: draw {move.cards[0]}"
        )
    elif cards and cards[0]:
        raise IllegalMoveError(f"the {pile}'s top card is already known to be {cards[0]}")
    elif not cards and counted:
        raise IllegalMoveError(f"the {pile} is empty")
    else:
        _check_unseen(position, move.cards[0])
    return move


def _check_unseen(position: Position, card: Card) -> None:
    places = {
        "in the pyramid": position.pyramid,
        "in the waste": position.waste,
        "further down the stock": position.stock,
        "among the discards": position.discards,
    }
    found = [where for where, cards in places.items() for other in cards if other == card]
    if card.suit and len(found) >= position.rules.packs:
        raise IllegalMoveError(f"{card} cannot turn up: it is already {' and '.join(dict.fromkeys(found))}")
    if all(other.rank != card.rank for other in position.unseen()):
        raise IllegalMoveError(f"{card} cannot turn up: every card of that rank has been seen")
