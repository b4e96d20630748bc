# For other extensions only: see _beam_search.pxd.
