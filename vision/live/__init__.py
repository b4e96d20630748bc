"""Turns moving pictures into steady views of the table, for `pyramid_core.patience.follow` to explain.

`sources` gives frames, and `stillness` says when one is worth a look. The `observer` reads the whole table
once, and after that only what the `scene` shows to have changed: in the pyramid (`places`) and beside it
(`heaps`). The `tracker` joins all this to the follower.
"""
