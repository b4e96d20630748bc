"""The choice of rules: what the chooser says of each, its small picture, and reading what was chosen."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from flask import Flask, request

from companion.store.saved_game import ChosenRules
from pyramid_core import InputError
from pyramid_core.patience import PRESETS, Game, Rules
from pyramid_core.patience.layout import row_of, row_start


class Blurb(NamedTuple):
    title: str
    differs: str
    """How it differs from the standard game, for someone who knows only how their family plays."""


BLURBS = {
    "standard": Blurb("Standard", "Go through the stock once, a card at a time, and clear every card."),
    "relaxed": Blurb("Relaxed", "Go through the stock three times."),
    "relaxed-pairing": Blurb("Relaxed pairing", "The top two cards of the waste may pair at any time."),
    "double": Blurb("Double Pyramid", "Two packs, dealt in nine rows."),
    "tuts-tomb": Blurb(
        "Tut’s Tomb",
        "One pass, played for the score: a point for each pyramid card. "
        "What many apps call Tut’s Tomb is King Tut with the house rule Cover pair.",
    ),
    "microsoft": Blurb(
        "Microsoft", "The stock’s top card lies face up and can pair. Three passes to clear the pyramid."
    ),
    "reserve": Blurb("Reserve", "Seven more cards lie face up in a row, and any of them can pair."),
    "giza": Blurb("Giza", "No stock: the other cards lie face up in eight columns of three."),
    "king-tut": Blurb(
        "King Tut",
        "Draw three at a time, round and round, to clear the pyramid. "
        "With Cover pair, this is the Tut’s Tomb of many apps.",
    ),
    "apophis": Blurb("Apophis", "Each draw deals a card to each of three wastes. Three passes."),
    "thirteen": Blurb(
        "Thirteen", "The pyramid is face down until uncovered, and the stock’s top card is face up."
    ),
}


# The share of deals that can be won with every card known, from docs/performance.md.
WINNABLE = {
    "standard": 0.071,
    "relaxed": 0.661,
    "relaxed-pairing": 0.071,
    "double": 0.052,
    "tuts-tomb": 0.095,
    "microsoft": 0.665,
    "reserve": 0.481,
    "giza": 0.363,
    "king-tut": 0.558,
    "apophis": 0.67,
    "thirteen": 0.071,
}
_HOUSE_WORDS = {
    "passes=1": "1 pass",
    "goal=all": "clear every card",
    "goal=pyramid": "clear the pyramid",
    "reserve=0": "no reserve",
}
HOUSE_SETTINGS = ("passes", "goal", "draw", "reserve")
HOUSE_SWITCHES = ("waste_pairing", "no_fresh_pair", "must_play", "cover_pair", "face_down")


def install(app: Flask) -> None:
    for each in (rules_name, rules_text):
        app.add_template_filter(each)
    for function in (house_rules, lacking, blurb, miniatures, view_box):
        app.add_template_global(function)
    app.jinja_env.globals.update(presets=PRESETS, winnable=WINNABLE)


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


def house_rules(rules: Rules, preset: str) -> list[str]:
    """What turns the preset into these rules, as `Rules.parse` reads it."""
    return rules.spelled(preset).split(",")[1:]


@cache
def lacking(preset: str) -> list[str]:
    """The house rules that a preset has no use for, or cannot have."""

    def changes_it(house_rule: str) -> bool:
        with suppress(InputError):
            return Rules.parse(f"{preset},{house_rule}") != PRESETS[preset]
        return False

    trials = {name: [f"{name}={number}" for number in (1, 2, 3)] for name in HOUSE_SETTINGS}
    trials |= {"goal": ["goal=all", "goal=pyramid"]} | {name: [name] for name in HOUSE_SWITCHES}
    return [name for name, values in trials.items() if not any(map(changes_it, values))]


def rules_text(rules: Rules, preset: str | None = None) -> str:
    """For an address or a form, such as "relaxed,passes=1"."""
    return rules.spelled(preset or rules.preset)


def rules_name(rules: Rules, preset: str | None = None) -> str:
    """Such as "Standard" or "Standard (3 passes, cover pair)"."""
    preset = preset or rules.preset
    house = ", ".join(map(_in_words, house_rules(rules, preset)))
    return blurb(preset).title + (f" ({house})" if house else "")


def _in_words(house_rule: str) -> str:
    name, _, value = house_rule.replace("_", " ").partition("=")
    usual = f"{name} {value}" if name in ("draw", "reserve") else f"{value} {name}"
    return _HOUSE_WORDS.get(house_rule, usual.strip())


def blurb(preset: str) -> Blurb:
    return BLURBS.get(preset) or Blurb(preset.replace("-", " ").capitalize(), PRESETS[preset].describe())


class Miniature(NamedTuple):
    """A card in the picture of a layout. Lengths are in card widths, from the middle of the top edge."""

    x: float
    y: float
    is_face_up: bool


_ACROSS, _DOWN, _HEIGHT, _FAN = 1.12, 0.62, 1.4, 0.4


def miniatures(rules: Rules) -> list[Miniature]:
    """The pyramid, the stock and the wastes beside its apex, and any other piles in a row below it."""
    cards = []
    for place in range(rules.places):
        row = row_of(place)
        is_face_up = not rules.face_down or row == rules.rows - 1
        cards.append(Miniature(_ACROSS * (place - row_start(row) - (row + 1) / 2), _DOWN * row, is_face_up))
    edge = _ACROSS * (rules.rows + 2) / 2
    stocks, wastes, others = (
        [pile for pile in rules.piles if pile.role == role] for role in ("stock", "waste", "reserve")
    )
    cards += [Miniature(-edge, 0, stock.shows != "none") for stock in stocks]
    fanned, step = (len(wastes), _ACROSS) if len(wastes) != 1 else (min(rules.draw, 3), _FAN)
    cards += [Miniature(edge - 1 - step * at, 0, True) for at in reversed(range(fanned))]
    below = _DOWN * (rules.rows - 1) + _HEIGHT + 0.3
    for at, pile in enumerate(others):
        x = _ACROSS * (at - len(others) / 2)
        cards += [Miniature(x, below + _FAN * depth, True) for depth in range(len(pile.dealt))]
    return cards


def view_box(cards: list[Miniature]) -> str:
    reach = max(max(-card.x, card.x + 1) for card in cards) + 0.3
    return f"{-reach:.2f} -0.3 {2 * reach:.2f} {max(card.y for card in cards) + _HEIGHT + 0.6:.2f}"
