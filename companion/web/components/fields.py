"""Reading the fields of a form or an address."""

import re

from flask import request

from pyramid_core import InputError
from pyramid_core.patience.move import Place


def whole_number(field: str, what: str, *, most: int | None = None) -> int | None:
    """None if the field was left blank."""
    text = request.values.get(field, "").strip()
    if not text:
        return None
    if re.fullmatch("[0-9]{1,3}(,[0-9]{3})+", text):  # as the pages print it
        text = text.replace(",", "")
    if not re.fullmatch("[0-9]{1,18}", text):
        raise InputError(
            f"{what} must be a whole number, {f'up to {most:,}' if most else 'in at most 18 digits'}."
        )
    if most is not None and int(text) > most:
        raise InputError(f"{what} cannot be more than {most:,}.")
    return int(text)


def read_place(text: str) -> Place:
    """A pyramid place's index or a pile's name. The game says whether it has such a place."""
    if not re.fullmatch("[0-9]{1,2}|[a-z]{1,12}[0-9]{0,2}", text):
        raise InputError("That is not a place on the table.")
    return int(text) if text.isdigit() else text
