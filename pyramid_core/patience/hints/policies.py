"""The policy's three sets of weights, and which of them suits a position."""

import sys
from array import array
from functools import cache
from importlib import resources
from typing import Literal, TypeAlias

from pyramid_core.patience.position import Position

Policy: TypeAlias = Literal["last-pass", "early-pass", "score"]


def policy_for(position: Position, for_score: bool) -> Policy:
    return "score" if for_score else "last-pass" if position.passes_left == 0 else "early-pass"


@cache
def weights_of(policy: Policy) -> bytes:
    """Rows of 16-bit integers, which the files hold little-endian."""
    weights = array("h", (resources.files(__package__) / "weights" / f"{policy}.bin").read_bytes())
    if sys.byteorder == "big":
        weights.byteswap()
    return weights.tobytes()
