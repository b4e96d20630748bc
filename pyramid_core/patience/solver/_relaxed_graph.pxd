# A rough and much cheaper copy of the waste graph, for a large pyramid when the goal is every card.
#
# Between the drawing of a card and its removal, only whole pairs leave the table. So for each pair of ranks,
# the surplus of low cards over high ones, in the pyramid and the stock together, is the same at both moments.
# This takes a removed card to uncover whatever it was ever drawn onto at that surplus, where the graph
# follows its links back. That allows every real line and a few more, so a node that leads to no win here leads
# to none. Most deals have no other kind, and in the rest the graph is left little to explore.

from ._open_pile cimport OpenPile
from ._waste_graph cimport Graph

# Sets `Reach.dead` for every shape. False if the game is lost, or the meter stopped.
cdef bint rule_out(Graph* graph, OpenPile* open_pile) noexcept nogil
