# For other extensions only: see _world.pxd.
