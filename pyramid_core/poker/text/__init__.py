"""Showdowns and books as people type them."""
