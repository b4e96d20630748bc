"""The pyramids of a poker showdown."""
