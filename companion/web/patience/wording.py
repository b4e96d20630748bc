"""Template filters that put rules, dates and the core's messages into a page's words."""

from datetime import date, datetime

from flask import Flask

from pyramid_core.patience.rules import PRESETS, Rules

PRESET_NAMES = {"tuts-tomb": "Tut’s Tomb", "double": "Double Pyramid", "relaxed-pairing": "Relaxed pairing"}


def install(app: Flask) -> None:
    app.add_template_filter(rules_name)
    app.add_template_filter(day)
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


def day(moment: datetime) -> str:
    local, today = moment.astimezone(), date.today()
    if local.date() == today:
        return f"Today, {local:%H:%M}"
    return f"{local.day} {local:%b}" + ("" if local.year == today.year else f" {local.year}")
