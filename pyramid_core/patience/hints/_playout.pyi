# For other extensions only: see _playout.pxd.
