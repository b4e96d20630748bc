from collections.abc import Sequence

from pyramid_core.poker.strategy._policy import Policy
from pyramid_core.poker.strategy._row_odds import RowOdds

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
