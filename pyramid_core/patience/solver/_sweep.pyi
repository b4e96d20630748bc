# For other extensions only: see _sweep.pxd.
