# For other extensions only: see _meter.pxd.
