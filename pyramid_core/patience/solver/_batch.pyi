from collections.abc import Sequence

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

def solve_decks(example: Position, decks: bytes, job: Job, cancelled: Cancelled = None) -> bytes:
    """An `arrays.ROW` for each deck of card codes, dealt as `example` is."""

def first_bad_deck(decks: bytes, packs: int) -> int | None:
    """The index of the first deck that is not so many whole packs."""

def shuffled(numbers: Sequence[int], packs: int) -> bytes:
    """The card codes of these numbered deals, one deck after another."""
