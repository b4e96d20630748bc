# What the compiled solver is asked, and what it answers. Cards are ranks, from 1 (ace) to 13 (king).

from libc.stdint cimport int64_t, uint8_t

from ._bits cimport Bits

cdef enum:
    KING = 13
    MAX_PLACES = 45
    MAX_PILE = 63
    MAX_STEPS = MAX_PLACES + MAX_PILE
    # Each redeal is made for the sake of a removal, so this many are as good as any number.
    UNLIMITED = MAX_STEPS
    # A step names a pyramid card by its place, and a pile card by PILE plus its index.
    PILE = 64
    NO_CARD = 255

cdef enum Objective:
    WIN       # any winning line
    SHORTEST  # a winning line with the fewest moves
    SCORE     # a winning line, or else one that leaves the fewest cards in the pyramid

cdef enum Verdict:
    LOST
    WON
    STOPPED    # a limit ran out, or `Limits.interrupted` said so
    NO_MEMORY  # the system refused an allocation

# A position. The pyramid must have no gap that is still covered, and at most 15 cards of a rank (kings apart).
cdef struct Problem:
    uint8_t pyramid[MAX_PLACES]  # apex first; 0 where emptied, and in the rows that are not dealt
    uint8_t pile[MAX_PILE]       # the waste from its bottom, then the stock from its top
    int pile_size
    int waste_size               # how many of `pile` are in the waste
    int redeals                  # still allowed, from 0 to UNLIMITED
    bint fresh                   # the last move was a draw
    bint clear_all               # the goal is every card, not only the pyramid
    bint face_up_stock
    bint waste_pairing
    bint must_play
    bint cover_pair

# Zero, or NULL, is no limit.
cdef struct Limits:
    int64_t nodes   # the same on every machine, unlike seconds
    double seconds
    size_t memory   # bytes
    bint (*interrupted)(void* context) noexcept nogil  # asked every few thousand nodes
    void* context

# One removal. The draws that lead to it are implied, and so is the removal of exposed pyramid kings.
cdef struct Step:
    uint8_t card    # of two pile cards, the later
    uint8_t mate    # NO_CARD if `card` is a king
    uint8_t redeal  # 1 if the waste is turned over on the way

cdef struct Answer:
    Verdict verdict
    int left        # pyramid cards that remain after `steps`; under SCORE, the best found even if STOPPED
    int64_t nodes   # positions looked at
    Bits implied    # pile cards that the steps leave out: each goes as soon as it is in the way
    int length
    Step steps[MAX_STEPS]
