from pyramid_core.cards import Card
from pyramid_core.patience.position import Position

class Pieces:
    """The cards of a position but for its kings, numbered from 0."""

    def __init__(self, position: Position) -> None: ...
    def describe(self, piece: int) -> tuple[Card, int | None, int | None]:
        """Its card, its place if it is in the pyramid, and its index in `rules.piles` if it is in one."""
    def is_under(self, piece: int, other: int) -> bool: ...
    def shortage(self) -> tuple[list[int], list[int], list[int]] | None:
        """The fewest cards with too few partners, the partners that they can reach, and the others."""
    def deadlock(self) -> list[tuple[int, int]] | None:
        """A ring of pairs that have to be made, each of which waits for the next."""
