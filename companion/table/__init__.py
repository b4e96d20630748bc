"""The one table with real cards, whatever feeds it: photos, a camera or taps.

Only `terminal` needs OpenCV to be imported.
"""
