# The strategy: how often to make each choice, and hands played to their end by it.

from libc.stdint cimport int32_t, uint8_t, uint64_t

from pyramid_core.poker.strategy._betting cimport BETTING_ROUNDS, MOST_SEATS, State
from pyramid_core.poker.strategy._features cimport FEATURES
from pyramid_core.poker.strategy._row_odds cimport RowOdds

cdef enum:
    CHOICES = 6  # slots to flip, or FOLD, CALL and RAISE
    NETWORKS = 4  # for bets and for flips, with two still in and with more
    FIRST_LAYER = 96
    SECOND_LAYER = 64
    OUTPUTS = 16  # each choice's worth in bets, then the log odds of winning each row; the rest round it up

# Each layer has a row of weights for each input, and then a row of biases.
ctypedef struct Network:
    float first[FEATURES + 1][FIRST_LAYER]
    float second[FIRST_LAYER + 1][SECOND_LAYER]
    float last[SECOND_LAYER + 1][OUTPUTS]

ctypedef struct Decision:
    int network
    int legal  # a bit for each choice
    uint8_t heights[6]  # of the cards in the slots
    float features[FEATURES]
    float outputs[OUTPUTS]
    float mix[CHOICES]

# How a seat departs from the strategy, in training. All zero is the strategy itself.
ctypedef struct Manner:
    bint is_adversary  # it learns to beat the strategy, and so punishes whatever that overdoes
    float likes_folding, likes_raising  # added to those worths, in bets
    float candour  # more liking for a raise, for each even share that its hand has beyond the first

# Everything that is hidden.
ctypedef struct Deal:
    uint8_t cards[MOST_SEATS][6]
    int32_t keys[MOST_SEATS]
    Manner manners[MOST_SEATS]
    int flips_at_random  # a set of seats
    int flips_unseen  # the seats whose flips nobody enters
    float stray_bets  # how often any legal action is as likely as another
    # Two play-outs of one deal differ only as far as they must: the dice are fixed, and so is a flip once made.
    uint64_t luck
    uint8_t flips[MOST_SEATS][BETTING_ROUNDS]  # one more than the place, or 0 if it is not yet chosen


cdef class Policy:
    cdef Network networks[NETWORKS]
    cdef readonly float bet_temperature, flip_temperature


cdef void decide(
    Policy policy, RowOdds odds, const State *state, int32_t key, Decision *decision, const Manner *manner=*
) noexcept nogil
# The choice that the dice of the player on turn give.
cdef int drawn(const Decision *decision, const State *state, const Deal *deal) noexcept nogil
cdef void choose(State *state, Deal *deal, const Decision *decision, int choice) noexcept nogil
# Makes the flips that need no decision.
cdef void make_forced_flips(State *state, const Deal *deal) noexcept nogil
# Plays on until `seat` is done, and returns its chips at the end. The other seats play by `others`.
cdef double play_out(
    Policy own, Policy others, RowOdds odds, State *state, Deal *deal, int seat
) noexcept nogil
