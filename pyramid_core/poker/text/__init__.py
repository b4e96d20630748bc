"""Showdowns as people type them."""
