"""The strategy that ships. `training` rebuilds it."""

import sys
from array import array
from functools import cache
from pathlib import Path

from pyramid_core.poker.strategy._engine import Policy, RowOdds
from pyramid_core.poker.strategy.layout_policies import layout_policy

STORE = Path(__file__).with_name("policy.bin")  # little-endian 32-bit floats, in the order that Policy takes

# A choice that is worth this many bets less than another is made 1/e as often.
BET_TEMPERATURE, FLIP_TEMPERATURE = 0.03, 0.06


@cache
def stored_policy() -> Policy:
    weights = array("f", STORE.read_bytes())
    if sys.byteorder == "big":
        weights.byteswap()
    return Policy(weights.tobytes(), BET_TEMPERATURE, FLIP_TEMPERATURE)


@cache
def row_odds(players: int, deal: int) -> RowOdds:
    return RowOdds(layout_policy(players, deal))
