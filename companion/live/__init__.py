"""Moved to `companion.table`."""
