# For other extensions only: see _one_pass.pxd.
