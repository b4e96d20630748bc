# For other extensions only: see _retell.pxd.
