# For other extensions only: see _orders.pxd.
