# For other extensions only: see _layer.pxd.
