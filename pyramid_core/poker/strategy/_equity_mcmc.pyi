from collections.abc import Sequence

from pyramid_core.poker.strategy._layouts import Strategy

class Walk:
    def __init__(
        self, strategy: Strategy, hands: Sequence[Sequence[tuple[int, int]]], unseen: bytes, seed: int
    ) -> None: ...
    def run(self, steps: int) -> tuple[float, ...]: ...
