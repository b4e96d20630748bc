"""The apps that players are stuck in, by the names that they know, and the rules that each plays."""

from typing import NamedTuple

from companion.web.components.rules import rules_name
from pyramid_core.patience import Rules


class App(NamedTuple):
    name: str
    game: str
    rules: str


APPS = (
    App("Microsoft Solitaire Collection", "Pyramid", "microsoft"),
    App("PySolFC", "Pyramid", "microsoft,goal=all"),
    App("PySolFC", "Relaxed Pyramid", "microsoft"),
    App("PySolFC", "Double Pyramid", "double,passes=3,face_up_stock"),
    App("AisleRiot", "Thirteen", "relaxed-pairing,face_down"),
    App("Many phone apps", "Tut’s Tomb", "king-tut,cover_pair"),
)


def known_as(rules: Rules, preset: str | None = None) -> str:
    """Such as "Microsoft Solitaire Collection", "PySolFC’s Pyramid" or "Standard (3 passes)"."""
    for app in APPS[:-1]:
        if Rules.parse(app.rules) == rules:
            return app.name if app is APPS[0] else f"{app.name}’s {app.game}"
    return rules_name(rules, preset)
