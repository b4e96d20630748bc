"""The two games called Pyramid: `pyramid_core.patience` and `pyramid_core.poker`."""

from pyramid_core.cards import Card
from pyramid_core.errors import InputError

__all__ = ["Card", "InputError"]
