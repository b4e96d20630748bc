# For other extensions only: see _sketch.pxd.
