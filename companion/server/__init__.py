"""Putting the app on a port: the listener, the production server, and HTTPS for phones."""
