"""The record of a game: how it begins, which moves explain a view, and how its past is rewritten."""
