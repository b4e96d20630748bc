# For other extensions only: see _search.pxd.
