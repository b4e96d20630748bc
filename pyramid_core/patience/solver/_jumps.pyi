# For other extensions only: see _jumps.pxd.
