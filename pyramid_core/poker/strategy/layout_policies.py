"""The stored policies by which imagined opponents arrange. `layout_training` rebuilds them."""

import sys
from array import array
from functools import cache
from pathlib import Path

from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.strategy._engine import LayoutPolicy

TOPS, MIDDLES, BOTTOMS = 13, 91, 741  # how many strengths each row has

STORE = Path(__file__).with_name("layout_policies.bin")
# The file has one block of little-endian 16-bit chances for each of these (players, deal), in this order.
TABLES = [(players, deal) for deal, most in MAX_PLAYERS.items() for players in range(2, most + 1)]


@cache
def layout_policy(players: int, deal: int) -> LayoutPolicy:
    stored = STORE.read_bytes()
    size = len(stored) // len(TABLES)
    start = TABLES.index((players, deal)) * size
    chances = array("H", stored[start : start + size])
    if sys.byteorder == "big":
        chances.byteswap()
    return LayoutPolicy(deal, chances)
