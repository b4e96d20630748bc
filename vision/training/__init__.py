"""Renders scenes and trains the reader on them: `python -m vision.training --help`. Private."""
