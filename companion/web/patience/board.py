"""Moved to `components`."""

from companion.web.components.board import Tableau as Board

__all__ = ["Board"]
