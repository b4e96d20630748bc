# For other extensions only: see _shortest.pxd.
