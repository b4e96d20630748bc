"""Arranging, equity, advice and computer players."""
