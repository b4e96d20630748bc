# A world: what a player knows, and one way in which the unseen cards may lie.

from libc.stdint cimport uint8_t

from ._info_state cimport MAX_TALON, InfoState, Move

cdef struct World:
    InfoState start
    uint8_t hidden[MAX_TALON]  # the face-down places in order, and then the unseen stock from its bottom
    int hidden_count

# From the World of worlds.py. Raises ValueError at whatever an InfoState cannot hold.
cdef int read_world(object source, World* world) except -1

# Works out the sets and tallies of `start` from the ranks, as is needed after any of them was changed.
cdef void recount(World* world) noexcept nogil

# A legal move of the position that the world was made for.
cdef Move read_move(object source, object move) except *

# Gives each card that has come face up the rank that it has in this world.
cdef void turn_up(const World* world, InfoState* state) noexcept nogil
