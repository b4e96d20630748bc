# A hand as one player finds it: where it stands, and the choices that each of the others has been seen to make.

from libc.stdint cimport int32_t, int64_t

from pyramid_core.poker.strategy._betting cimport State
from pyramid_core.poker.strategy._policy cimport Deal, Policy
from pyramid_core.poker.strategy._row_odds cimport RowOdds

cdef enum:
    REMEMBERED = 1 << 13

ctypedef struct Observation:
    State state  # just before it
    int choice  # for a flip, the row
    int height  # of the card that was flipped

ctypedef struct Remembered:
    int32_t seat_and_key
    float likelihood


cdef class Situation:
    cdef Policy own, others
    cdef RowOdds odds
    cdef State state
    cdef int seat
    cdef int32_t key
    cdef Observation *observations
    cdef int observed
    cdef Remembered remembered[REMEMBERED]
    cdef int64_t decisions  # how often a network has been run, or about that: the measure of work

    cdef void replay(self, tuple event) except *
    cdef void observe(self, int seat, int choice, int height) noexcept
    cdef void pass_unseen_flips(self, State *state) noexcept nogil
    cdef State at_choice(self, bint flipping) except *
    # The chance that a seat would have done all that it did, if its layout had this key.
    cdef double likelihood(self, int seat, int32_t key) noexcept nogil
    # What CALL and RAISE each win from here on, in one deal. The player is on turn.
    cdef void play_out_bets(self, const State *state, Deal *deal, double *chips) noexcept nogil
