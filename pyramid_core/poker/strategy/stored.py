"""What ships ready trained: how opponents arrange (`layout_training`), and the strategy (`training`)."""

import sys
from array import array
from functools import cache
from pathlib import Path

from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.strategy._engine import LayoutPolicy, Policy, RowOdds

TOPS, MIDDLES, BOTTOMS = 13, 91, 741  # how many strengths each row has

LAYOUTS_STORE = Path(__file__).with_name("layout_policies.bin")
# The file has one block of little-endian 16-bit chances for each of these (players, deal), in this order.
TABLES = [(players, deal) for deal, most in MAX_PLAYERS.items() for players in range(2, most + 1)]


STORE = Path(__file__).with_name("policy.bin")  # little-endian 32-bit floats, in the order that Policy takes

# A choice that is worth this many bets less than another is made 1/e as often.
BET_TEMPERATURE, FLIP_TEMPERATURE = 0.03, 0.06


@cache
def layout_policy(players: int, deal: int) -> LayoutPolicy:
    stored = LAYOUTS_STORE.read_bytes()
    size = len(stored) // len(TABLES)
    start = TABLES.index((players, deal)) * size
    chances = array("H", stored[start : start + size])
    if sys.byteorder == "big":
        chances.byteswap()
    return LayoutPolicy(deal, chances)


@cache
def stored_policy() -> Policy:
    weights = array("f", STORE.read_bytes())
    if sys.byteorder == "big":
        weights.byteswap()
    return Policy(weights.tobytes(), BET_TEMPERATURE, FLIP_TEMPERATURE)


@cache
def row_odds(players: int, deal: int) -> RowOdds:
    return RowOdds(layout_policy(players, deal))
