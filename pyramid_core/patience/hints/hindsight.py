"""Carries the cards that were seen by the end of a game back to its earlier positions."""

from dataclasses import replace

from pyramid_core.cards import Card
from pyramid_core.patience.game import Game
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position


def in_hindsight(game: Game) -> list[Position] | None:
    """`game.positions` with every card known; None if some never came to light."""
    last = _deduced(game.position)
    if not last.is_known:
        return None
    known = [last]
    for before, move in zip(game.positions[-2::-1], reversed(game.moves), strict=True):
        stock, waste = _piles_before(move, known[-1])
        known.append(replace(before, stock=stock, waste=waste, stock_counted=True, waste_counted=True))
    # Whoever reached the last pass cannot have begun in a later one than we thought.
    is_dated = last.pass_known or not last.passes_left
    return [replace(position, pass_known=is_dated) for position in reversed(known)]


def _deduced(position: Position) -> Position:
    """Unknown cards need not be seen when they can only be of one rank."""
    unseen = position.unseen()
    if len({card.rank for card in unseen}) != 1:
        return position
    card = unseen[0] if len(unseen) == 1 else Card(unseen[0].rank)
    stock, waste = (tuple([each or card for each in pile]) for pile in (position.stock, position.waste))
    return replace(position, stock=stock, waste=waste)


def _piles_before(move: Move, after: Position) -> tuple[tuple[Card | None, ...], tuple[Card | None, ...]]:
    if move.kind == "draw":
        return after.waste[-1:] + after.stock, after.waste[:-1]
    if move.kind == "redeal":
        return (), after.stock
    taken = dict(zip(move.places, move.cards, strict=True)) if move.kind == "remove" else {}
    from_stock = (taken["stock"],) if "stock" in taken else ()
    return from_stock + after.stock, after.waste + tuple(
        taken[at] for at in ("under", "waste") if at in taken
    )
