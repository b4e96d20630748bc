# For other extensions only: see _pairings.pxd.
