"""Finds the legal move that a player means, or says which rule stands in its way."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from pyramid_core.cards import KING, Card
from pyramid_core.errors import quoted
from pyramid_core.patience import _moves, audit, looks, news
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
from pyramid_core.patience.state import State


def resolve(state: State, move: Move | str) -> Move:
    if found := _moves.find_legal(state, move):
        return found
    meant = read_move(str(move) if isinstance(move, Move) else move)
    if _moves.is_won(state):
        raise IllegalMoveError("the game is already won (P8)")
    legal = _moves.legal_moves(state)
    if not isinstance(meant, Move):
        return _removal(state, legal, meant)
    if meant.kind == "show":
        return news.shown_card(state, meant)
    if (DRAW if meant.kind == "draw" else REDEAL) not in legal:
        raise IllegalMoveError(_why_no_turn(state, legal, meant))
    return news.told_draw(state, meant) if meant.cards else meant


def resolve_places(state: State, places: Sequence[Place]) -> Move:
    if not 1 <= len(places) <= 2 or len(set(places)) < len(places):
        raise IllegalMoveError("a move takes one king, or two cards worth 13 (P4)")
    for move in _moves.legal_moves(state):
        if set(move.places) == set(places):
            return move
    mentions, on_table = [], (*range(len(state.pyramid)), *state.piles, "under")
    for place in places:
        card = _as_shown(state).card_at(place) if place in on_table else None
        if card is None:
            raise IllegalMoveError(f"there is no face-up card at {quoted(place)}")
        mentions.append(Mention(card, place_name(place)))
    raise IllegalMoveError(_why_no_removal(state, mentions))


def _as_shown(state: State) -> State:
    """A refusal must not give a face-down row away."""
    if not state.rules.face_down:
        return state
    return replace(state, pyramid=looks.shown_pyramid(state), stock=looks.shown_stock(state))


def _fits(mention: Mention, card: Card | None, place: Place) -> bool:
    return card is not None and card.could_be(mention.card) and mention.at in (None, place_name(place))


def _removal(state: State, legal: list[Move], mentions: Sequence[Mention]) -> Move:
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
        raise IllegalMoveError(_why_no_removal(state, mentions))
    return fitting[0]


def _why_no_removal(state: State, mentions: Sequence[Mention]) -> str:
    cards = [mention.card for mention in mentions]
    if _moves.is_won(state):
        return "the game is already won (P8)"
    if len(cards) == 1 and cards[0].rank != KING:
        return f"only a king goes alone; {cards[0]} needs a card worth {KING - cards[0].rank} (P4)"
    if (total := sum(card.rank for card in cards)) != KING:
        return f"{cards[0]} and {cards[1]} make {total}, not 13 (P4)"
    obstacles = [_obstacle(_as_shown(state), mention, mentions) for mention in mentions]
    return next(filter(None, obstacles), "those cards cannot be taken together (P4)")


def _obstacle(state: State, mention: Mention, pair: Sequence[Mention]) -> str | None:
    """Why a card is not available; None if it is. Of several like cards, the nearest to play is meant."""
    card, rules = mention.card, state.rules
    available: list[Place] = [*_moves.exposed(state.pyramid), *state.piles]
    if any(_fits(mention, state.card_at(at), at) for at in available):
        return None
    if _fits(mention, state.card_at("under"), "under") and any(
        _fits(other, state.waste_top, "waste") for other in pair if other != mention
    ):
        return _why_no_fresh_pair(state)
    for place in reversed(range(len(state.pyramid))):
        if _fits(mention, state.card_at(place), place):
            covers = [str(cover) for at in lying_on(place, rules.rows) if (cover := state.pyramid[at])]
            return f"{card} is still covered by {' and '.join(covers)} (P3)"
    for rule in rules.piles:
        pile = state.pile(rule.name)
        if rule.role != "stock" and any(_fits(mention, buried, rule.name) for buried in pile.cards):
            if rule.role == "reserve":
                return f"{card} is still covered by {pile.top or 'a card'} in {audit.where(rule)} (P11)"
            return f"{card} is buried in {audit.where(rule)}, and nothing is dug out of it (P4)"
    if mention.at:
        return f"there is no {card} face up at {mention.at}"
    if any(hidden and hidden.could_be(card) for hidden in state.stock):
        return f"{card} is still in the stock (P4)"
    if state.is_known or any(gone == card for gone in state.discards):
        return f"{card} has already been removed"
    return f"{card} is not on show ({'P14' if rules.face_down else 'P4'})"


def _why_no_fresh_pair(state: State) -> str:
    rules, top, under = state.rules, state.waste_top, state.card_at("under")
    if rules.face_up_stock:
        return "with the stock face up, two waste cards never pair (P6)"
    if rules.wastes > 1:
        return f"only the top card of each waste is available, and {under} lies under {top} (P13)"
    if not rules.allows_fresh_pair:
        return f"these rules have no fresh pair, so {top} cannot go with {under} under it (P12)"
    return f"{top} could pair with {under} under it only straight after being drawn (P6)"


def _why_no_turn(state: State, legal: list[Move], move: Move) -> str:
    if not state.rules.stock_size:
        return f"there is no stock in this game ({'P11' if state.rules.columns else 'P10'})"
    if move.kind == "draw" and not state.stock and state.stock_counted:
        return "the stock is empty (P5)" + ("; redeal first (P7)" if REDEAL in legal else "")
    if move.kind == "redeal":
        if state.stock:
            return "the stock must be empty before a redeal (P7)"
        if state.passes_left == 0:
            passes = state.rules.passes
            return f"no pass is left: these rules allow {'only one' if passes == 1 else passes} (P7)"
        if all(state.pile(rule.name).is_empty for rule in state.rules.piles if rule.role == "waste"):
            return "there is no waste to turn over (P7)"
    for removal in legal:
        if removal.kind == "remove" and isinstance(removal.places[0], int):
            return f"{removal} can be taken, and these rules allow no {move.kind} until it is (P5)"
    return "the game is lost: drawing can reach no further removal (P8)"
