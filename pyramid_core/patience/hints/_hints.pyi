from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyramid_core.patience.hints.worlds import World
from pyramid_core.patience.move import Move

SHAPE: tuple[int, int]
"""Of the weights: a row for each feature."""
WEIGHT_OF_ONE: int

class MoveEvaluator:
    """The searches over one position's legal moves, which the other methods name by index.

    A game's points are 1 or 0 or, `for_score`, minus the cards left.
    """

    def __init__(
        self, worlds: Sequence[World], moves: Sequence[Move], weights: bytes, for_score: bool, seed: int
    ) -> None: ...
    def may_clear(self) -> bool:
        """False if the first world's pyramid cannot be cleared even with a free pick of all other cards."""
    def is_sure(self, move: int) -> bool:
        """Whether it takes no search to know that no move is better."""
    def can_wait(self, move: int) -> bool:
        """Whether it will still be legal after a turn, and some other move is sure to be as good."""
    def ratings(self) -> dict[int, float]:
        """The policy's opinion, against 0 for a turn, of each move that does not lose in every world."""
    def exactly(self, work: int) -> list[float] | None:
        """Each move's expected points in the first world under perfect play; None if `work` ran out."""
    def sample(
        self, chosen: Sequence[int], work: int, most: int, solver_nodes: int = ...
    ) -> tuple[int, list[int], list[list[int]]]:
        """Plays out each chosen move against the same shuffles, until `work` is spent or `most` are made.

        Returns the number of shuffles, each move's total points, and each two moves' summed squared gaps.
        """
    def policy_wins(self, games: int, noise: float) -> int:
        """How often the policy alone wins the first world as it lies, with up to `noise` on each rating."""

class Trainer:
    """Self-play on variations of some new deals. It keeps the latest `memory` examples."""

    found: int
    """How many examples there have been in all."""

    def __init__(self, worlds: Sequence[World], for_score: bool, memory: int, seed: int) -> None: ...
    def play(self, weights: NDArray[np.int16], games: int) -> None: ...
    def fit(self, weights: NDArray[np.float32], steps: int, rate: float, decay: float) -> None:
        """Stochastic gradient descent on examples picked at random, in place."""
