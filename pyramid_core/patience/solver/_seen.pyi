# For other extensions only: see _seen.pxd.
