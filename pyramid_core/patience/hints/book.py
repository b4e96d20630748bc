"""Book play: the printed tips, as a strategy."""

from pyramid_core.patience.hints.losses import last_partner
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position


def book_play(view: Position) -> Move:
    """Takes a king first. Else takes the most tempting pair that is no card's last partner, or else draws."""
    moves = view.legal_moves()
    if len(moves[0].cards) == 1:
        return moves[0]
    pairs = [move for move in moves if move.cards and not last_partner(view, move)]
    return most_tempting(view, pairs) if pairs else moves[-1]


def most_tempting(view: Position, removals: list[Move]) -> Move:
    """A king, or else the pair that uncovers most. Ties go to the one that leaves most to take next."""

    def appeal(move: Move) -> tuple[bool, int, int, int]:
        after, from_pyramid = view.apply(move), sum(isinstance(place, int) for place in move.places)
        uncovered = len(after.exposed()) + from_pyramid
        return (
            len(move.cards) == 1,
            uncovered,
            sum(bool(each.cards) for each in after.legal_moves()),
            from_pyramid,
        )

    return removals[0] if len(removals) == 1 else max(removals, key=appeal)
