# For other extensions only: see _origins.pxd.
