"""Moved to `components`."""

from companion.web.components.fields import read_place, whole_number
from companion.web.components.rules import chosen, typed_game

__all__ = ["chosen", "read_place", "typed_game", "whole_number"]
