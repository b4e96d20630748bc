"""Cameras, stillness and hands, with no game in it."""
