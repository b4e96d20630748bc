"""Proofs, from what the player has seen, that a game cannot be won or cannot go on."""

from pyramid_core.cards import KING, Card
from pyramid_core.patience.hints.policies import evaluator_for
from pyramid_core.patience.hints.worlds import most_generous
from pyramid_core.patience.layout import lies_under, lying_on
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver.reasons import why_lost


def plain_loss(view: Position) -> str | None:
    """Why the game is lost, if that can be told without playing it out. Sound for an estimate too."""
    if reason := why_lost(view):
        return reason
    if not evaluator_for(view, [most_generous(view)]).may_clear():
        return "the pyramid's cards block each other, even with a free pick of all the other cards"
    return None


def searched_loss(view: Position) -> str:
    """What to say when it took a search to show that every move loses."""
    if view.is_known:
        return "every way of playing on was searched, and none wins"
    unseen = "the face-down cards are" if view.rules.face_down else "the stock is"
    return f"no way of playing on wins, whatever order {unseen} in"


def is_stuck(view: Position) -> bool:
    """Whether nothing more can be removed, however often the stock is turned."""
    if not all(pile.is_known for pile in view.piles.values()) or view.asks is not None:
        return False
    # This ends with unlimited passes too, since then no turn is legal unless it leads to a removal (P8).
    while moves := view.legal_moves():
        if moves[0].cards:
            return False
        view = view.apply(moves[0])
    return True


def last_partner(view: Position, move: Move) -> tuple[Card, int] | None:
    """A card that this removal spends, and the place of a pyramid card that no other partner can reach."""
    pyramid, rules = view.pyramid, view.rules

    def can_meet(one: int, other: int) -> bool:
        deep, shallow = sorted((one, other))
        return not lies_under(deep, shallow) or (rules.cover_pair and shallow in lying_on(deep, rules.rows))

    found = []
    for spent, spent_at in zip(move.cards, move.places, strict=True):
        gone = [card for card in (*view.discards, *move.cards) if card.rank == spent.rank]
        others = _places_of(pyramid, spent.rank, move)
        if len(others) + len(gone) < 4 * rules.packs:
            continue  # another is in a pile, or may be
        for needy in _places_of(pyramid, KING - spent.rank, move):
            is_in_reach = not isinstance(spent_at, int) or can_meet(needy, spent_at)
            if is_in_reach and not any(can_meet(needy, other) for other in others):
                found.append((spent, needy))
    return min(found, key=lambda pair: pair[1], default=None)  # the deepest card makes the plainest case


def _places_of(pyramid: tuple[object, ...], rank: int, move: Move) -> list[int]:
    return [
        place
        for place, card in enumerate(pyramid)
        if isinstance(card, Card) and card.rank == rank and place not in move.places
    ]
