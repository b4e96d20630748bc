"""News of cards that were unknown: which is wanted, and whether what is told can be true."""

from collections.abc import Sequence

from pyramid_core.cards import Card
from pyramid_core.patience import _moves, audit
from pyramid_core.patience.move import DRAW, IllegalMoveError, Move, Place, place_name
from pyramid_core.patience.piles import UNKNOWN, Pile
from pyramid_core.patience.state import State
from pyramid_core.phrases import counted


def question(state: State) -> Place | None:
    """The first card that the player can see, or must look at to know if the game is over, and we cannot."""
    if _moves.is_won(state):
        return None
    for rule in sorted(state.rules.piles, key=lambda rule: rule.role == "stock"):
        pile = state.pile(rule.name)
        if rule.shows != "none" and not pile.top and not pile.is_empty:
            return rule.name
    for place in _moves.exposed(state.pyramid):
        if state.pyramid[place] is UNKNOWN:
            return place
    under = _under_the_top(state)
    may_hide_a_pair = state.waste_top and state.may_pair_in_waste and not under.top and not under.is_empty
    return "under" if may_hide_a_pair and not _moves.legal_moves(state) else None


def told_draw(state: State, move: Move) -> Move:
    """A draw that names its last card, or every card, in the order turned."""
    rules, told = state.rules, move.cards
    turned = state.stock[: rules.draw]
    if state.stock_counted or len(turned) == rules.draw:
        if len(told) > len(turned) or (rules.wastes > 1 and len(told) < len(turned)):
            raise IllegalMoveError(_miscounted(state, len(turned), len(told)))
        expected = turned[len(turned) - len(told) :]
    elif len(told) > rules.draw or (rules.wastes > 1 and len(told) < len(turned)):
        raise IllegalMoveError(_miscounted(state, rules.draw, len(told)))
    else:
        is_whole_draw = len(told) == rules.draw or rules.wastes > 1
        expected = ((turned if is_whole_draw else ()) + (None,) * len(told))[: len(told)]
    for card, known in zip(told, expected, strict=True):
        if known and not known.could_be(card):
            which = "the stock's top card" if rules.draw == 1 else "that card of the stock"
            raise IllegalMoveError(f"{which} is {known}, not {card} (P5)")
    _check_unseen(state, [card for card, known in zip(told, expected, strict=True) if not known])
    if all(expected) and (state.stock_counted or len(turned) == rules.draw):
        return DRAW
    return Move("draw", tuple(known or card for card, known in zip(told, expected, strict=True)))


def _miscounted(state: State, turned: int, told: int) -> str:
    rule = "P13" if state.rules.wastes > 1 else "P12" if state.rules.draw > 1 else "P5"
    return f"this draw turns {counted(turned, 'card')}, not {told} ({rule})"


def shown_card(state: State, move: Move) -> Move:
    place = move.places[0]
    if isinstance(place, int):
        _check_place(state, place, move)
    else:
        _check_pile(state, place, move)
    _check_unseen(state, move.cards)
    return move


def _check_place(state: State, place: int, move: Move) -> None:
    name = place_name(place)
    if place >= len(state.pyramid) or state.pyramid[place] is None:
        raise IllegalMoveError(f"there is no card at {name}")
    if not move.cards or state.pyramid[place] is not UNKNOWN:
        raise IllegalMoveError(f"{name} is already known to hold {state.card_at(place) or 'a card'}")
    if state.rules.face_down and place not in _moves.exposed(state.pyramid):
        raise IllegalMoveError(f"the card at {name} stays face down until it is exposed (P14)")


def _check_pile(state: State, name: str, move: Move) -> None:
    rules = {rule.name: rule for rule in state.rules.piles}
    if name == "under" and state.waste:
        pile, where, top = _under_the_top(state), "the rest of the waste", "the card under the waste's top"
    elif name in rules:
        pile, where = state.pile(name), audit.where(rules[name])
        top = f"{where}'s top card"
    else:
        raise IllegalMoveError(f"there is no such pile in this game: {name}")
    if not move.cards:
        if pile.cards:
            raise IllegalMoveError(f"{where} is not empty: it still holds {len(pile.cards)}")
    elif name == "stock" and not state.rules.face_up_stock:
        raise IllegalMoveError(
            f"the stock is face down (P2); tell a card as it is drawn: draw {move.cards[0]}"
        )
    elif pile.top:
        raise IllegalMoveError(f"{top} is already known to be {pile.top}")
    elif pile.is_empty:
        raise IllegalMoveError(f"{where} is empty")


def _under_the_top(state: State) -> Pile:
    return Pile(state.waste[:-1], state.waste_counted)


def _check_unseen(state: State, cards: Sequence[Card]) -> None:
    placed = list(audit.placed_cards(state))
    for card in cards:
        found = ["in the pyramid" if "row" in where else where for other, where in placed if other == card]
        if card.suit and len(found) >= state.rules.packs:
            raise IllegalMoveError(
                f"{card} cannot turn up: it is already {' and '.join(dict.fromkeys(found))}"
            )
        if sum(other.rank == card.rank for other, _ in placed) >= 4 * state.rules.packs:
            raise IllegalMoveError(f"{card} cannot turn up: every card of that rank has been seen")
        placed.append((card, "in this draw"))
