"""The live table, as the terminal and the page share it. Its modules need OpenCV, so import them late."""
