# For other extensions only: see _goal.pxd.
