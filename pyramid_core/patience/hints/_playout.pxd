# A player who follows the policy through one world.

from libc.stdint cimport int16_t, int64_t, uint64_t

from ..solver._deal cimport Deal
from ..solver._open_pile cimport OpenPile
from ._info_state cimport InfoState, Move
from ._world cimport World

# A game's points are 1 for a win and 0 for a loss or, when it is played for the score, minus the cards left.
cdef enum:
    UNSETTLED = 2
    HOPELESS = -(1 << 24)  # the rating of a move that is proved to lose
    CACHED_OUTCOMES = 512
    PLAYOUT_NODES = 3000   # the solver's usual allowance at the end of one playout

# Lines that part soon meet again, so each turn of the stock remembers how its game ended.
cdef struct CachedOutcome:
    uint64_t key
    int points

cdef struct Player:
    World world
    Deal deal  # only the pyramid, for the open pile
    OpenPile open_pile
    const int16_t* weights
    bint for_score
    int64_t solver_nodes  # for each playout; with none, the policy plays to the end
    int noise     # up to this much is added to each rating, at random
    int64_t work  # a measure of time that is the same on every machine: about a tenth of a microsecond
    uint64_t random
    uint64_t shuffles
    CachedOutcome outcomes[CACHED_OUTCOMES]

# Takes up a world, and keeps what was learnt if its pyramid is the last one's. The player must be all zeros
# before the first. False if there was no memory.
cdef bint enter(Player* player, const World* world) noexcept nogil
cdef void unload(Player* player) noexcept nogil

cdef int random_below(Player* player, int limit) noexcept nogil
cdef void shuffle_hidden(Player* player) noexcept nogil

cdef bint is_finished(const Player* player, const InfoState* state) noexcept nogil
cdef int points_at_end(const Player* player, const InfoState* state) noexcept nogil

# Whether the pyramid could be cleared with a free pick of all other cards. None of its own may be face down.
cdef bint may_clear(Player* player, const InfoState* state) noexcept nogil

# Whether a move loses however the unseen cards lie. Never, when playing for the score.
cdef bint is_hopeless(Player* player, const InfoState* before, Move move, const InfoState* after) noexcept nogil

# The policy's rating of a move. A turn, unless it is hopeless, is 0.
cdef int rate(Player* player, const InfoState* state, Move move) noexcept nogil

# Whether the solver takes over here: every card has been seen, and more is left than the end of a last pass.
cdef bint is_for_solver(const InfoState* state) noexcept nogil

# The points of perfect play with every card known, or UNSETTLED if the solver needs more than `nodes`.
cdef int solved(Player* player, const InfoState* state, int64_t nodes) noexcept nogil

# The points that come of playing on, and of making a move first.
cdef int play_on(Player* player, InfoState* state) noexcept nogil
cdef int play_out(Player* player, const InfoState* state, Move move) noexcept nogil
