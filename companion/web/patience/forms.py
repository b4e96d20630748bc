"""Reading the fields of the patience forms."""

import re

from flask import request

from companion.store.saved_game import ChosenRules
from pyramid_core import InputError
from pyramid_core.patience import Game, Rules
from pyramid_core.patience.move import Place

HOUSE_SETTINGS = ("passes", "goal", "draw", "reserve")
HOUSE_SWITCHES = ("waste_pairing", "no_fresh_pair", "must_play", "cover_pair", "face_down")


def chosen_rules(default: Rules | None = None) -> Rules:
    """What the `rules_fields` macro sent. `rules` alone may also hold house rules, as on the command line."""
    values = request.values
    if not values.get("rules"):
        return default or Rules()
    settings = [f"{name}={values[name]}" for name in HOUSE_SETTINGS if values.get(name)]
    switches = [name for name in HOUSE_SWITCHES if name in values]
    return Rules.parse(",".join([values["rules"], *settings, *switches]))


def chosen(default: ChosenRules | None = None) -> ChosenRules:
    """Like `chosen_rules`, with the preset that they began from."""
    if not (text := request.values.get("rules")):
        return default or ChosenRules.of(Rules())
    return ChosenRules.of(chosen_rules(), text.partition(",")[0].strip().lower())


def typed_game(rules: Rules) -> Game:
    """The game in the field `cards`, under these rules unless it names its own, as a game's own text does."""
    text = request.form.get("cards", "")
    if not text.strip():
        raise InputError("Type the pyramid’s cards first, from the apex down.")
    return Game(text, None if re.search(r"\brules\s*:", text, re.IGNORECASE) else rules)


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
