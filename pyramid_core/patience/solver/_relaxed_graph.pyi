# For other extensions only: see _relaxed_graph.pxd.
