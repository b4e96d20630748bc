"""Moved to `components`."""

from companion.web.components.rules import rules_text

__all__ = ["rules_text"]
