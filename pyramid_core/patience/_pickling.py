"""Keeps pickles interchangeable with those of the releases whose dataclasses had fewer fields."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

T = TypeVar("T")


def pickled_as_released(released_fields: int) -> Callable[[type[T]], type[T]]:
    """For a frozen dataclass with slots: the later fields are left out while they have their defaults."""

    def decorate(cls: Any) -> Any:
        names = [field.name for field in fields(cls)]
        defaults = [field.default for field in fields(cls)[released_fields:]]

        def getstate(self: object) -> list[object]:
            values = [getattr(self, name) for name in names]
            return values[:released_fields] if values[released_fields:] == defaults else values

        def setstate(self: object, values: list[object]) -> None:
            for name, value in zip(names, values + defaults[len(values) - released_fields :], strict=True):
                object.__setattr__(self, name, value)

        cls.__getstate__, cls.__setstate__ = getstate, setstate
        return cls

    return decorate
