"""Turns moving pictures into steady views of the table, for `pyramid_core.patience.follow` to explain.

`vision.video` gives frames, and says when one is worth a look. The `observer` reads the whole table once,
and after that only what has changed: in the pyramid (`spots`) and beside it (`piles`). The `tracker` joins
all this to the follower.
"""
