from collections.abc import Sequence

from pyramid_core.poker.strategy._layouts import LayoutPolicy

class EquitySampler:
    def __init__(
        self, policy: LayoutPolicy, hands: Sequence[Sequence[tuple[int, int]]], unseen: bytes, seed: int
    ) -> None: ...
    def run(self, steps: int) -> tuple[float, ...]: ...
