"""Many games at once, in NumPy arrays."""
