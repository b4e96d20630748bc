# A player who follows the policy through one guess at the hidden cards.

from libc.stdint cimport int16_t, int64_t, uint32_t, uint64_t

from ..solver._bits cimport Bits
from ..solver._deal cimport Deal
from ..solver._open_pile cimport OpenPile
from ..solver._problem cimport Problem
from ._state cimport Move, State

# A game's points are 1 for a win and 0 for a loss or, when it is played for the score, minus the cards left.
cdef enum:
    UNSETTLED = 2
    HOPELESS = -(1 << 24)  # the rating of a move that is proved to lose
    CACHED_OUTCOMES = 512

# Lines that part soon meet again, so each turn of the stock remembers how its game ended.
cdef struct CachedOutcome:
    Bits pile
    uint32_t rest   # the shape, cursor and redeals
    uint32_t guess  # under which this holds
    int points

cdef struct Player:
    Deal deal
    OpenPile open_pile
    const int16_t* weights
    bint for_score
    Bits hidden   # the pile's cards that have not been seen
    int64_t work  # a measure of time that is the same on every machine: about a tenth of a microsecond
    uint64_t random
    uint32_t guess
    CachedOutcome outcomes[CACHED_OUTCOMES]

# Takes up a new pyramid. The player must be all zeros before the first. False if there was no memory.
cdef bint load_pyramid(Player* player, const Problem* problem) noexcept nogil

# Takes other piles for the same pyramid, keeping what was learnt about it.
cdef void load_piles(Player* player, const Problem* problem) noexcept nogil

cdef void unload(Player* player) noexcept nogil

cdef int random_below(Player* player, int limit) noexcept nogil

# Shuffles the hidden cards.
cdef void shuffle_hidden(Player* player) noexcept nogil

cdef bint is_finished(const Player* player, const State* state) noexcept nogil
cdef int points_at_end(const Player* player, const State* state) noexcept nogil

# Whether a move loses however the hidden cards lie. Never, when playing for the score.
cdef bint is_hopeless(Player* player, const State* before, Move move, const State* after) noexcept nogil

# The policy's rating of a move. A turn, unless it is hopeless, is 0.
cdef int rate(Player* player, const State* state, Move move) noexcept nogil

# The points of perfect play with every card known, or UNSETTLED if the solver needs more than `nodes`.
cdef int solved(Player* player, const State* state, int64_t nodes) noexcept nogil

# Whether the solver takes over from the policy here: it does once the player has seen the whole stock.
cdef bint has_seen_all(const Player* player, const State* state) noexcept nogil

# The points that come of making a move and playing on.
cdef int play_out(Player* player, const State* state, Move move) noexcept nogil


cdef inline uint64_t mixed(uint64_t key, uint64_t more) noexcept nogil:
    """One step of a hash."""
    key = (key ^ more) * 0x9E3779B97F4A7C15ULL
    return key ^ key >> 32
