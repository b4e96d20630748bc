# The shapes that the removal of one pyramid card can lead to, listed in `Graph.outcomes`.

from libc.stdint cimport uint16_t, uint32_t

from ._bits cimport Bits
from ._open_pile cimport OpenPile
from ._shapes cimport MAX_ROWS
from ._waste_graph cimport Graph

# The shape that is being expanded, and how far that has got.
cdef struct Front:
    OpenPile* open_pile       # if not NULL, the shapes that it cannot clear are left out
    int shape
    int level
    Bits listed               # the exposed places whose outcomes are known
    uint32_t first[MAX_ROWS]  # by column: where they start and end in `Graph.outcomes`
    uint32_t end[MAX_ROWS]

# Makes the whole list those shapes that can be reached before the pile is touched.
cdef void list_first(Graph* graph, Front* front) noexcept nogil

# Turns to a shape, and empties the list. Returns the pile cards that its exposed cards can pair with.
cdef Bits turn_to(Graph* graph, Front* front, int shape) noexcept nogil

cdef void list_after(Graph* graph, Front* front, int place) noexcept nogil


cdef inline int outcome(const Graph* graph, uint32_t index) noexcept nogil:
    return (<uint16_t*>graph.outcomes.data)[index]
