# For other extensions only: see _subgames.pxd.
