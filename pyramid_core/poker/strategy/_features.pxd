# What the networks are told about a choice.
#
# A player's own cards enter only through their layout's key, so hands that rank alike are played alike. A flip is
# the choice of a slot: the places from the top down, with each row's cards from high to low.

from libc.stdint cimport int32_t, uint8_t

from pyramid_core.poker.strategy._betting cimport Seat, State
from pyramid_core.poker.strategy._row_odds cimport RowOdds

cdef enum:
    FEATURES = 106

ctypedef struct Slots:
    uint8_t heights[6]  # as `top_strength` gives them
    int face_down  # a bit for each slot


cdef Slots slots_of(int32_t key, const Seat *seat) noexcept nogil
# Describes the choice of the player on turn, whose layout has this key. Only training has adversaries.
cdef void describe(
    RowOdds odds, const State *state, int32_t key, const Slots *slots, bint is_adversary, float *features
) noexcept nogil
