"""Moved to `companion.table`."""

from companion.table.photos import OtherRulesError

__all__ = ["OtherRulesError"]
