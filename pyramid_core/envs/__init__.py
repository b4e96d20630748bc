"""Environments for reinforcement learning. They need the `rl` extra, and never show a hidden card."""

import gymnasium

from pyramid_core.envs.patience import PatienceEnv, PatienceVectorEnv
from pyramid_core.envs.poker import PokerEnv

gymnasium.register(
    "PyramidPatience-v0",
    entry_point="pyramid_core.envs:PatienceEnv",
    vector_entry_point="pyramid_core.envs:PatienceVectorEnv",
)

__all__ = ["PatienceEnv", "PatienceVectorEnv", "PokerEnv"]
