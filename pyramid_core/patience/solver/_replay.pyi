# For other extensions only: see _replay.pxd.
