# For other extensions only: see _depth_first.pxd.
