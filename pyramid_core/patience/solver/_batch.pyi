from collections.abc import Callable, Sequence

from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver.job import Job

LARGEST_PILE: int

def solve_positions(
    positions: Sequence[Position], job: Job, cancelled: Callable[[], bool] | None = None
) -> list[tuple[bool | None, tuple[int, bytes] | None, int, int]]:
    """For each position: whether it can be won, any line in brief, the score after it, and the nodes."""

def spell_out(position: Position, line: tuple[int, bytes], won: bool) -> tuple[Move, ...]:
    """The moves of a line that `solve_positions` gave for this position."""

def solve_numbered(
    example: Position, numbers: Sequence[int], job: Job, cancelled: Callable[[], bool] | None = None
) -> list[tuple[bool | None, int, int]]:
    """The same without the lines, for numbered deals under the rules of `example`, which is a new deal."""

def shuffled(number: int, two_packs: bool) -> bytes:
    """A numbered deal's cards, as indexes into DECK."""
