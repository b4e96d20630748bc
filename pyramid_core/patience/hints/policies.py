"""The policy's sets of weights, and which of them suits a position."""

import sys
from array import array
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import Literal, TypeAlias

from pyramid_core.patience.hints._hints import SHAPE, MoveEvaluator
from pyramid_core.patience.hints.worlds import World
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules

Policy: TypeAlias = Literal["last-pass", "early-pass", "score", "reserve", "face-down"]


def policy_for(position: Position, for_score: bool) -> Policy:
    if for_score:
        return "score"
    return "early-pass" if position.passes_left != 0 else last_pass_policy(position.rules)


def last_pass_policy(rules: Rules) -> Policy:
    return "face-down" if rules.face_down else "reserve" if rules.reserve or rules.columns else "last-pass"


@cache
def weights_of(policy: Policy) -> bytes:
    """Rows of 16-bit integers. A file holds them little-endian, and may leave out zeros at the end."""
    weights = array("h", (resources.files(__package__) / "weights" / f"{policy}.bin").read_bytes())
    if sys.byteorder == "big":
        weights.byteswap()
    return weights.tobytes().ljust(SHAPE[0] * SHAPE[1] * weights.itemsize, b"\0")


def evaluator_for(
    view: Position,
    worlds: Sequence[World],
    moves: Sequence[Move] = (),
    for_score: bool = False,
    seed: int = 0,
) -> MoveEvaluator:
    return MoveEvaluator(worlds, moves, weights_of(policy_for(view, for_score)), for_score, seed)
