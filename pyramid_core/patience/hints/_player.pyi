# For other extensions only: see _player.pxd.
