# For other extensions only: see _extract_line.pxd.
