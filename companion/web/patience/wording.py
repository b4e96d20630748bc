"""Template filters that put rules, dates and the core's messages into a page's words."""

import re
from datetime import date, datetime

from flask import Flask

from pyramid_core.cards import parse_card
from pyramid_core.patience.rules import PRESETS, Rules

PRESET_NAMES = {"tuts-tomb": "Tut’s Tomb", "double": "Double Pyramid", "relaxed-pairing": "Relaxed pairing"}


def install(app: Flask) -> None:
    app.add_template_filter(rules_name)
    app.add_template_filter(day)
    app.add_template_filter(with_suit_signs)
    app.jinja_env.globals["presets"] = PRESETS


def rules_name(rules: Rules) -> str:
    """Such as "Standard" or "Standard (3 passes, cover pair)"."""
    preset, *changes = str(rules).split(",")
    words = {
        f"passes={rules.passes or 'unlimited'}": f"{rules.passes or 'unlimited'} passes",
        "passes=1": "1 pass",
        "goal=all": "clear every card",
        "goal=pyramid": "clear the pyramid",
    }
    house = ", ".join(words.get(change, change.replace("_", " ")) for change in changes)
    name = PRESET_NAMES.get(preset, preset.capitalize())
    return f"{name} ({house})" if house else name


def with_suit_signs(message: str) -> str:
    """The core names cards as they are typed (Th), and a page shows them as they are printed (10♥)."""
    return re.sub(r"\b(?:T|[A2-9TJQK][cdhs])\b", lambda card: parse_card(card[0]).pretty, message)


def day(moment: datetime) -> str:
    local, today = moment.astimezone(), date.today()
    if local.date() == today:
        return f"Today, {local:%H:%M}"
    return f"{local.day} {local:%b}" + ("" if local.year == today.year else f" {local.year}")
