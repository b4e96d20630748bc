from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyramid_core.patience.hints.worlds import World

class SelfPlay:
    """Self-play on variations of some new deals. It keeps the latest `memory` examples."""

    found: int
    """How many examples there have been in all."""

    def __init__(self, worlds: Sequence[World], for_score: bool, memory: int, seed: int) -> None: ...
    def play(self, weights: NDArray[np.int16], games: int) -> None: ...
    def fit(self, weights: NDArray[np.float32], steps: int, rate: float, decay: float) -> None:
        """Stochastic gradient descent on examples picked at random, in place."""
