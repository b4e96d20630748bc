"""Hints from what the player has seen, and reviews of finished games."""
