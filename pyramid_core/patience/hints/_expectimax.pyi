# For other extensions only: see _expectimax.pxd.
