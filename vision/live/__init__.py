"""Turns moving pictures into steady views of the table, for `pyramid_core.patience.follow` to explain.

`sources` gives frames. `stillness` says when one is worth reading. `observer` reads it, and asks `scene`
(what changed, and is it a hand?) and `faces` (is that the same waste card?) about whatever the reader
missed. `tracker` joins these to the follower.
"""
