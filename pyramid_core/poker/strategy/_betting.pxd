# The public side of a hand, compiled: turns, bets and face-up cards (K3, K4, K9), and the payout (K5 to K8).
#
# It follows `play.Hand`, and a test plays the two side by side. Seats count from the dealer's left, and a set of
# seats has a bit for each. Rounds count from 0. Nothing here checks that an action is legal.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

cdef enum:
    MOST_SEATS = 8
    BETTING_ROUNDS = 5
    NOBODY = -1

cdef enum:  # with nothing to call, CALL is a check and RAISE a bet
    FOLD, CALL, RAISE

ctypedef struct Seat:
    int64_t stack, paid
    uint8_t shown[3]  # how many cards of each row are face up
    uint8_t face_up[3][3]  # by row, in the order that they were flipped
    uint8_t last_row  # of the latest flip
    uint8_t raises[BETTING_ROUNDS]  # bets included
    uint8_t calls[BETTING_ROUNDS]
    uint8_t checks[BETTING_ROUNDS]

ctypedef struct State:
    Seat seats[MOST_SEATS]
    int players
    int64_t bet_sizes[BETTING_ROUNDS]
    int most_bets  # in a round: the bet and the raises
    int round, bets
    bint flipping  # or else betting
    int turn  # NOBODY once no choice is left that could matter
    int still_in, waiting  # sets of seats
    int acted  # those who have acted since the last full bet, and so may not raise
    uint64_t face_up  # a bit for each card's code


# Takes the antes. `players`, `bet_sizes`, `most_bets` and the stacks are set, and everything else is zero.
cdef void start(State *state, int64_t ante) noexcept nogil
cdef void flip(State *state, int seat, int row, int card) noexcept nogil
# Goes on as if this seat had flipped, for a table that does not say what was turned up.
cdef void skip_flip(State *state, int seat) noexcept nogil
cdef void act(State *state, int action) noexcept nogil
cdef void forfeit(State *state, int seat) noexcept nogil
cdef int64_t owed(const State *state, int seat) noexcept nogil
cdef bint may_raise(const State *state) noexcept nogil
# What a seat takes from the pots, given everyone's layout keys. A split is exact, with no odd chip.
cdef double payout(const State *state, const int32_t *keys, int seat) noexcept nogil


cdef inline int size_of(int seats) noexcept nogil:
    seats = (seats & 0x55) + (seats >> 1 & 0x55)
    seats = (seats & 0x33) + (seats >> 2 & 0x33)
    return (seats & 15) + (seats >> 4)


cdef inline int cards_shown(const Seat *seat) noexcept nogil:
    return seat.shown[0] + seat.shown[1] + seat.shown[2]
