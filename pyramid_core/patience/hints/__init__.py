"""Choosing a move from what the player has seen."""
