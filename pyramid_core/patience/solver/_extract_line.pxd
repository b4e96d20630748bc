# Reads a line out of a finished waste graph, and appends its steps to the answer.

from ._waste_graph cimport Graph

# To the last level, with the pyramid and the waste empty. The graph must have that.
cdef void extract_clearance(Graph* graph) noexcept nogil

# To a shape that has links.
cdef void extract_arrival(Graph* graph, int shape) noexcept nogil
