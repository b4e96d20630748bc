# For other extensions only: see _visited.pxd.
