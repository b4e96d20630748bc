"""A table of Pyramid Patience, read from a photo or followed `live`."""
