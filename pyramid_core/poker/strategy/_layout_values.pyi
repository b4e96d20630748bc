from collections.abc import Sequence

from pyramid_core.poker.strategy._layouts import LayoutPolicy

class LayoutValues:
    def __init__(
        self, policy: LayoutPolicy, unseen: bytes, opponents: int, tables: int, seed: int
    ) -> None: ...
    def leaders(self, row: int) -> Sequence[int]: ...
    def best_layouts(self, hand: bytes, wanted: int) -> list[tuple[list[int], list[float], float]]: ...
