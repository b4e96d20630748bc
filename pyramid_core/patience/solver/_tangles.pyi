# For other extensions only: see _tangles.pxd.
