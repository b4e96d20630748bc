"""The strategy's inner loops. They are one extension, so that the compiler can inline across the parts.

Each part uses only those before it.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport expf, log, sqrt
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from pyramid_core.poker.ranking.rows cimport (
    BOTTOM_STRENGTHS, MIDDLE_STRENGTHS, TOP_STRENGTHS, bottom_strength, middle_strength, top_strength,
)

from array import array
from itertools import combinations_with_replacement

include "_layouts.pxi"  # the best way to lay a hand
include "_betting.pxi"  # turns, bets and the payout
include "_features.pxi"  # what the networks are told
include "_policy.pxi"  # the networks, and hands played out by them
include "_hidden_cards.pxi"  # what the play so far says of the face-down cards
include "_self_play.pxi"  # examples for training
