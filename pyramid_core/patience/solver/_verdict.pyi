# For other extensions only: see _verdict.pxd.
