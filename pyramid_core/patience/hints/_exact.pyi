# For other extensions only: see _exact.pxd.
