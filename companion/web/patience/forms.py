"""Reading the fields of the patience forms."""

import re

from flask import request

from pyramid_core import InputError
from pyramid_core.patience.move import Place
from pyramid_core.patience.rules import Rules

HOUSE_SWITCHES = ("waste_pairing", "must_play", "cover_pair")


def chosen_rules(default: Rules | None = None) -> Rules:
    """What the `rules_fields` macro sent. `rules` alone may also hold house rules, as on the command line."""
    values = request.values
    if not values.get("rules"):
        return default or Rules()
    settings = [f"{name}={values[name]}" for name in ("passes", "goal") if values.get(name)]
    switches = [name for name in HOUSE_SWITCHES if name in values]
    return Rules.parse(",".join([values["rules"], *settings, *switches]))


def whole_number(field: str, what: str, *, most: int | None = None) -> int | None:
    """None if the field was left blank."""
    text = request.values.get(field, "").strip()
    if not text:
        return None
    if not re.fullmatch("[0-9]{1,18}", text):
        raise InputError(f"{what} must be a whole number, in at most 18 digits.")
    if most is not None and int(text) > most:
        raise InputError(f"{what} cannot be more than {most}.")
    return int(text)


def read_place(text: str) -> Place:
    match text:
        case "stock" | "waste" | "under":
            return text
    if not re.fullmatch("[0-9]{1,2}", text):
        raise InputError("That is not a place on the table.")
    return int(text)
