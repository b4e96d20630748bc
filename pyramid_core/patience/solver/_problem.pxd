# What the compiled solver is asked, and what it answers. Cards are ranks, from 1 (ace) to 13 (king).

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from ._bits cimport Bits

cdef enum:
    KING = 13
    LOW_RANKS = 6  # a pair is counted under its lower rank
    MAX_PLACES = 45
    MAX_CARDS = 104
    MAX_PILE = 63  # for whatever holds the pile in one word; the general search takes MAX_CARDS
    MAX_WASTES = 3
    MAX_RESERVE = 24
    MAX_STEPS = MAX_PLACES + MAX_PILE
    UNLIMITED = MAX_STEPS  # more redeals than any rules count
    # A step names a pyramid card by its place, and any other by PILE or RESERVE plus its index.
    PILE = 64
    RESERVE = 192
    NO_CARD = 255

cdef enum Objective:
    WIN       # any winning line
    SHORTEST  # a winning line with the fewest moves
    SCORE     # a winning line, or else one that leaves the fewest cards in the pyramid
    CHALLENGE # the fewest moves to `Problem.challenge.target`, or else to the most that can be gained

cdef enum Verdict:
    LOST
    WON        # under CHALLENGE: the target is met
    STOPPED    # see `Answer.limit`
    NO_MEMORY  # the system refused an allocation

cdef enum Limit:
    NO_LIMIT
    NODES
    SECONDS
    BYTES
    INTERRUPTED

# What a line gains (P15), counted from the present position.
cdef struct Challenge:
    int target
    int rank                       # whose removals count; 0 for all
    int per_removal
    uint16_t for_rows[10]          # by how many rows are left
    bint must_win                  # only winning lines will do. The game must be winnable

# A position. The pyramid must have no gap that is still covered, and at most 15 cards of a rank (kings apart).
# The "pile" is the wastes and the stock together.
cdef struct Problem:
    uint8_t pyramid[MAX_PLACES]  # apex first; 0 where emptied, and in the rows that are not dealt
    uint8_t pile[MAX_CARDS]      # each waste from its bottom, first to last; then the stock from its top
    uint8_t reserve[MAX_RESERVE] # each reserve or column from its bottom
    uint8_t later_wastes[MAX_WASTES - 1]  # how many cards the second and the third waste hold
    int pile_size
    int waste_size               # how many of `pile` are in any waste
    int reserve_size
    uint32_t covered             # the reserve cards that the next one lies on
    int redeals                  # still allowed, from 0 to UNLIMITED
    int draw                     # cards turned at a time
    int wastes                   # if more than one, it equals `draw`, and the stock is face down
    bint fresh                   # the last move was a draw
    bint fresh_pair              # P6 applies
    bint clear_all               # the goal is every card, not only the pyramid
    bint face_up_stock
    bint waste_pairing
    bint must_play
    bint cover_pair
    Challenge challenge

# Zero, or NULL, is no limit.
cdef struct Limits:
    int64_t nodes   # the same on every machine, unlike seconds
    double seconds
    size_t memory   # bytes
    bint (*interrupted)(void* context) noexcept nogil  # asked every few thousand nodes
    void* context

# One removal, made after `turns` draws and redeals and as many more as it takes to bring its cards up.
cdef struct Step:
    uint8_t card    # of two cards of one waste, the upper
    uint8_t mate    # NO_CARD if `card` is a king
    uint16_t turns  # not counting the draws of `Answer.implied`

cdef struct Answer:
    Verdict verdict
    Limit limit      # the one that stopped the search
    int left         # pyramid cards that remain after `steps`; under SCORE, the best found even if STOPPED
    int gained       # under CHALLENGE
    int64_t nodes    # positions looked at
    Bits implied[2]  # pile cards that the steps leave out: each goes as soon as it is in the way
    Bits kept_kings  # pyramid kings that only a step removes. The others go when they are exposed
    bint takes_all   # the line goes on until every implied card is gone
    int length
    Step steps[MAX_STEPS]


cdef inline bint has_pile_pairs(const Problem* problem) noexcept nogil:
    """Whether two cards of a single waste and its stock can ever pair."""
    return problem.fresh_pair or problem.face_up_stock or problem.waste_pairing


cdef inline bint has_fresh_pair(const Problem* problem) noexcept nogil:
    cdef int top = problem.waste_size - 1
    return problem.fresh and top > 0 and problem.pile[top] + problem.pile[top - 1] == KING


cdef inline bint is_classic(const Problem* problem) noexcept nogil:
    """One waste, drawn to a card at a time, whose neighbours can pair; and nothing beside the pyramid."""
    return problem.draw == 1 and has_pile_pairs(problem) and not problem.reserve_size and problem.pile_size <= MAX_PILE
