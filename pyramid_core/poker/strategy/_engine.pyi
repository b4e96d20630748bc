from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

class LayoutPolicy:
    def __init__(self, deal: int, chances: array[int]) -> None: ...
    @property
    def deal(self) -> int: ...

class LayoutValues:
    def __init__(
        self, policy: LayoutPolicy, unseen: bytes, opponents: int, tables: int, seed: int
    ) -> None: ...
    def leaders(self, row: int) -> Sequence[int]: ...
    def best_layouts(self, hand: bytes, wanted: int) -> list[tuple[list[int], list[float], float]]: ...

class RowOdds:
    def __init__(self, layouts: LayoutPolicy) -> None: ...
    @property
    def layouts(self) -> LayoutPolicy: ...

LAYERS: tuple[int, int, int, int]
NETWORK_COUNT: int
CHOICE_COUNT: int

class Policy:
    def __init__(self, weights: bytes, bet_temperature: float, flip_temperature: float) -> None: ...
    @property
    def bet_temperature(self) -> float: ...
    @property
    def flip_temperature(self) -> float: ...

class Situation:
    def __init__(
        self,
        own: Policy,
        others: Policy,
        odds: RowOdds,
        *,
        stacks: Sequence[int],
        ante: int,
        bet_sizes: Sequence[int],
        most_bets: int,
        events: Sequence[tuple[int, str, int, int]],
        seat: int,
        cards: bytes,
    ) -> None: ...
    @property
    def is_open(self) -> bool: ...
    def choices(self, flipping: bool) -> tuple[list[float], list[float]]: ...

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

EXAMPLE_SIZE: int

class ExampleMaker:
    def __init__(self, policy: Policy, seed: int) -> None: ...
    def fill(self, examples: NDArray[np.float32], odds: RowOdds, players: int) -> int: ...
