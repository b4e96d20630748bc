"""Proofs of loss that a player can check on the table. They need no search, and no order of the stock."""

from itertools import chain

from pyramid_core.cards import KING, RANK_NAMES
from pyramid_core.patience import audit
from pyramid_core.patience.layout import row_of
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver._solver import Pieces
from pyramid_core.phrases import listed

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def why_lost(position: Position) -> str | None:
    """A clause that proves the game lost, or None if there is no simple one. Cards may be unknown."""
    if position.is_won:
        return None
    if position.is_over:
        return "no move is left"
    pieces = Pieces(position)
    if shortage := pieces.shortage():
        return _tell_shortage(position, pieces, *shortage)
    ring = pieces.deadlock()
    return _tell_deadlock(position, pieces, ring) if ring else None


def blamed_places(position: Position) -> list[int]:
    """The pyramid's cards that `why_lost` speaks of."""
    if position.is_over:
        return []
    pieces = Pieces(position)
    blamed = chain.from_iterable(pieces.shortage() or pieces.deadlock() or ())
    return sorted({place for _, place, _ in map(pieces.describe, blamed) if place is not None})


def _name(position: Position, pieces: Pieces, piece: int) -> str:
    card, place, pile = pieces.describe(piece)
    if pile is not None:
        return f"the {card.pretty} in {audit.where(position.rules.piles[pile])}"
    if place is None:
        return f"the unseen {card.pretty}"
    return f"the {card.pretty}" + (f" in row {row_of(place) + 1}" if position.pyramid.count(card) > 1 else "")


def _tell_shortage(
    position: Position, pieces: Pieces, crowd: list[int], within_reach: list[int], barred: list[int]
) -> str:
    rank = KING - pieces.describe(crowd[0])[0].rank
    names = listed([_name(position, pieces, piece) for piece in crowd])
    if not within_reach and not barred:
        return f"no {RANK_NAMES[rank - 1]} is left for {names}"
    under = [pieces.is_under(piece, needy) for piece in barred for needy in crowd]
    over = [pieces.is_under(needy, piece) for piece in barred for needy in crowd]
    if all(map(max, under, over)):
        lie = "lies" if len(barred) == 1 else "lie"
        where = "under" if all(under) else "over" if all(over) else "under or over"
        every_one = "both" if len(crowd) == 2 else "all of them"
    else:  # both are in the stock or the waste, under rules that never pair two such
        lie, where, every_one = "can never be available", "together with", "any of them"
    if len(crowd) == 1:
        every = {1: "the last", 2: "both"}.get(len(barred)) or f"all {NUMBERS[len(barred)]}"
        remaining = "remaining " * (1 < len(barred) < 4)
        return f"{every} {remaining}{_ranks(rank, len(barred))} {lie} {where} {names}"
    share = f"{names} have only {NUMBERS[len(within_reach)]} {_ranks(rank, len(within_reach))} between them"
    if not barred:
        return share
    others = "the other" if len(barred) == 1 else f"the other {NUMBERS[len(barred)]}"
    return f"{share}: {others} {lie} {where} {every_one}"


def _tell_deadlock(position: Position, pieces: Pieces, ring: list[tuple[int, int]]) -> str:
    names = {piece: _name(position, pieces, piece) for pair in ring for piece in pair}
    needs = [
        f"{names[piece]} {'has to go ' * (not at)}with {names[partner]}"
        for at, (piece, partner) in enumerate(ring)
    ]
    waits = [
        next(
            f"{names[deep]} lies under {names[top]}"
            for deep in pair
            for top in other
            if pieces.is_under(deep, top)
        )
        for pair, other in zip(ring, ring[1:] + ring[:1], strict=True)
    ]
    return f"{listed(needs)}, but {listed(waits)}"


def _ranks(rank: int, count: int) -> str:
    return RANK_NAMES[rank - 1] + ("" if count == 1 else "es" if rank == 6 else "s")
