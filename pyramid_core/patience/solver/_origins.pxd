# Tells the real states of the relaxed graph from the others, in polynomial time.
#
# What happens while a card lies in the waste does not depend on what is under it. So it is enough to know, for a
# node and a top card, the shapes at which that card can really have been drawn: its origins.

from libc.stdint cimport uint32_t

from ._bits cimport Bits
from ._meter cimport Buffer
from ._relaxed_graph cimport Graph
from ._seen cimport Seen

# All zeros but `graph` has learnt nothing.
cdef struct Origins:
    Graph* graph
    Seen known     # by node and top card, where its list starts
    Seen unreal    # nodes and wastes
    Buffer lists   # each is its length and then its shapes
    Buffer pending # the shapes gathered for the lists that are being made
    Buffer marks   # by shape, the last list that it was put on
    uint32_t lists_size, pending_size

# Whether any real line leads to this node with this waste. False if the meter stopped.
cdef bint is_real(Origins* origins, int shape, int level, Bits waste) noexcept nogil

cdef void forget(Origins* origins) noexcept nogil
