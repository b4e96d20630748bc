# Everything here is for other extensions: see the .pxd.
