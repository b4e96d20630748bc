# For other extensions only: see _line.pxd.
