from collections.abc import Sequence

from pyramid_core.cards import Card
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver.job import Cancelled, Job, Limit

def solve_positions(
    positions: Sequence[Position],
    job: Job,
    cancelled: Cancelled = None,
    challenge: tuple[int, int, int, list[int], bool] | None = None,
) -> list[tuple[bool | None, bytes | None, int, int, Limit | None]]:
    """For each position: the verdict, any line, the score after it, the nodes, and the limit that ran out.

    `challenge` has the fields of a Challenge in _problem.pxd, and the verdict is then whether it is met.
    """

def stock_cannot_clear(position: Position) -> bool:
    """True only if the stock's cards cannot all go, in whatever order the pyramid's cards lie."""

def solve_decks(example: Position, decks: bytes, job: Job, cancelled: Cancelled = None) -> bytes:
    """An `arrays.ROW` for each deck of card codes, dealt as `example` is."""

def first_bad_deck(decks: bytes, packs: int) -> int | None:
    """The index of the first deck that is not so many whole packs."""

def shuffled(numbers: Sequence[int], packs: int) -> bytes:
    """The card codes of these numbered deals, one deck after another."""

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

def moves_of(position: Position, line: bytes) -> tuple[Move, ...]:
    """The moves of a line that the solver gave for this position. None is marked as ambiguous."""
