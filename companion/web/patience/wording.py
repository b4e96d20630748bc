"""Template filters that put rules, dates and the core's messages into a page's words."""

import re
from datetime import date, datetime

from flask import Flask, Response, request

from companion.web.errors import error_response
from companion.web.patience import presets
from pyramid_core.cards import parse_card
from pyramid_core.patience import PRESETS, IllegalMoveError, Rules

_HOUSE_WORDS = {
    "passes=1": "1 pass",
    "goal=all": "clear every card",
    "goal=pyramid": "clear the pyramid",
    "reserve=0": "no reserve",
}


def install(app: Flask) -> None:
    for each in (rules_name, rules_text, share, day, with_suit_signs):
        app.add_template_filter(each)
    for function in (house_rules, presets.blurb, presets.miniatures, presets.view_box):
        app.add_template_global(function)
    app.jinja_env.globals.update(presets=PRESETS, winnable=presets.WINNABLE)
    app.register_error_handler(IllegalMoveError, _refuse)


def _refuse(error: IllegalMoveError) -> Response:
    is_for_a_page = request.path.startswith("/patience/")
    return error_response(with_suit_signs(str(error)) if is_for_a_page else str(error), 400)


def house_rules(rules: Rules, preset: str) -> list[str]:
    """What turns the preset into these rules, as `Rules.parse` reads it."""
    return rules.spelled(preset).split(",")[1:]


def rules_text(rules: Rules, preset: str | None = None) -> str:
    """For an address or a form, such as "relaxed,passes=1"."""
    return rules.spelled(preset or rules.preset)


def rules_name(rules: Rules, preset: str | None = None) -> str:
    """Such as "Standard" or "Standard (3 passes, cover pair)"."""
    preset = preset or rules.preset
    house = ", ".join(map(_in_words, house_rules(rules, preset)))
    return presets.blurb(preset).title + (f" ({house})" if house else "")


def _in_words(house_rule: str) -> str:
    name, _, value = house_rule.replace("_", " ").partition("=")
    usual = f"{name} {value}" if name in ("draw", "reserve") else f"{value} {name}"
    return _HOUSE_WORDS.get(house_rule, usual.strip())


def share(part: float) -> str:
    """A chance or a share in whole percent, which never rounds to a certainty."""
    return "under 1%" if 0 < part < 0.005 else "over 99%" if 0.995 <= part < 1 else f"{part:.0%}"


def with_suit_signs(message: str) -> str:
    """The core names cards as they are typed (Th), and a page shows them as they are printed (10♥)."""
    return re.sub(r"\b(?:T|[A2-9TJQK][cdhs])\b", lambda card: parse_card(card[0]).pretty, message)


def day(moment: datetime) -> str:
    local, today = moment.astimezone(), date.today()
    if local.date() == today:
        return f"Today, {local:%H:%M}"
    return f"{local.day} {local:%b}" + ("" if local.year == today.year else f" {local.year}")
