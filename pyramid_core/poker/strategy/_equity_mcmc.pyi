from collections.abc import Sequence

from pyramid_core.poker.strategy._layouts import LayoutPolicy
from pyramid_core.poker.strategy._situation import Situation

class EquitySampler:
    def __init__(
        self,
        policy: LayoutPolicy,
        hands: Sequence[tuple[int, Sequence[tuple[int, int]]]],
        contenders: int,
        unseen: bytes,
        seed: int,
        situation: Situation | None,
    ) -> None: ...
    @property
    def work(self) -> int: ...
    def ahead(self) -> list[tuple[float, ...]]: ...
    def run(self, steps: int) -> tuple[float, ...]: ...
    def play_out(self, deals: int, steps: int) -> tuple[float, float, float]: ...
