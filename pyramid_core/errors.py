"""The one kind of error that is the user's to mend."""

import re
from typing import Any

# Control codes, and the marks that make text run backwards. Either can make a message say what it does not.
UNSAFE_TO_SHOW = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class InputError(ValueError):
    """Bad input. The message names the cause and can be shown to a player as it is."""

    def __str__(self) -> str:
        return UNSAFE_TO_SHOW.sub("\ufffd", super().__str__())

    def __reduce__(self) -> tuple[Any, ...]:
        """So that a subclass with arguments of its own can come back from another process."""
        return type(self).__new__, (type(self), *self.args), self.__dict__


def quoted(value: object) -> str:
    """What a user gave us, fit to be repeated in a message: short, on one line, and with no control codes."""
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:38]}…{text[-1]}"


def require(value: object, kind: type, what: str) -> None:
    """Refuses an argument of the wrong type by name, before it can fail obscurely."""
    if not isinstance(value, kind):
        raise InputError(f"{what} must be of type {kind.__name__}, not {type(value).__name__}")
