# For other extensions only: see _shapes.pxd.
