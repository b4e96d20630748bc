"""The live table, as the terminal and the page share it.

`table` and `terminal` need OpenCV, so import them late.
"""
