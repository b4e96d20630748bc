"""The patience pages: a hint from a picture, saved games, their reviews and the results."""
