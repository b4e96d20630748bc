# For other extensions only: see _crossing_pairs.pxd.
