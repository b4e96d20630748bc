# For other extensions only: see _dead_ends.pxd.
