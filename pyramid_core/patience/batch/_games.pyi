import numpy as np
from numpy.typing import NDArray

from pyramid_core.patience.rules import Rules

class Games:
    def __init__(
        self,
        rules: Rules,
        pyramid: NDArray[np.int8],
        piles: NDArray[np.int8],
        sizes: NDArray[np.int8],
        passes: NDArray[np.int32],
        fresh: NDArray[np.bool_],
    ) -> None: ...
    def mark_exposed(self, out: NDArray[np.bool_]) -> None: ...
    def mark_legal(self, out: NDArray[np.bool_]) -> None: ...
    def mark_won(self, out: NDArray[np.bool_]) -> None: ...
    def step(self, actions: NDArray[np.int64]) -> int: ...
