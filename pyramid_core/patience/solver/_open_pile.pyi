# For other extensions only: see _open_pile.pxd.
