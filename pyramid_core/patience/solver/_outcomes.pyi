# For other extensions only: see _outcomes.pxd.
