"""Reads playing cards, pyramids and showdowns from pictures."""
