import numpy as np
from numpy.typing import NDArray

from pyramid_core.poker.strategy._policy import Policy
from pyramid_core.poker.strategy._row_odds import RowOdds

EXAMPLE_SIZE: int

class SelfPlay:
    def __init__(self, policy: Policy, seed: int) -> None: ...
    def fill(self, examples: NDArray[np.float32], odds: RowOdds, players: int) -> int: ...
