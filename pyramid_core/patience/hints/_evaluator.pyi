from collections.abc import Sequence

from pyramid_core.patience.hints.worlds import World
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position

def can_be_cleared(position: Position) -> bool:
    """Whether the pyramid could be cleared if any card of the stock or waste could be taken at any time."""

class MoveEvaluator:
    """The searches over one position's legal moves, which the other methods name by index.

    All worlds must share one pyramid. A game's points are 1 or 0 or, `for_score`, minus the cards left.
    """

    def __init__(
        self, worlds: Sequence[World], moves: Sequence[Move], weights: bytes, for_score: bool, seed: int
    ) -> None: ...
    def is_sure(self, move: int) -> bool:
        """Whether it takes no search to know that no move is better."""
    def pairs_can_wait(self) -> bool:
        """Whether a turn is sure to be as good as any pair within the pyramid."""
    def rating(self, move: int) -> float | None:
        """The policy's opinion, against 0 for a turn; None if the move loses in every world."""
    def exactly(self, work: int) -> list[float] | None:
        """Each move's expected points in the first world under perfect play; None if `work` ran out."""
    def sample(self, chosen: Sequence[int], work: int, most: int) -> tuple[int, list[int], list[list[int]]]:
        """Plays out each chosen move against the same guesses, until `work` is spent or `most` are made.

        Returns the number of guesses, each move's total points, and each two moves' summed squared gaps.
        """
