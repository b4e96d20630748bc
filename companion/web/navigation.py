"""The tabs on every page."""

from typing import NamedTuple

from flask import Flask, request

from companion.web.access import is_host


class Tab(NamedTuple):
    label: str
    address: str
    icon: str
    for_guests: bool = False
    also: tuple[str, ...] = ()  # pages that belong to this tab without lying under its address

    @property
    def is_current(self) -> bool:
        return any(f"{request.path}/".startswith(f"{root}/") for root in (self.address, *self.also))


LEARN_PAGES = ("/poker/learn", "/poker/practice", "/poker/demo", "/poker/rankings")
TABS = (
    Tab("Patience", "/patience", "pyramid"),
    Tab("Poker", "/poker/nights", "chip", for_guests=True, also=("/poker/settle-up",)),
    Tab("Pot", "/poker/pot", "scales"),
    Tab("Learn", "/poker/my-hand", "hand", for_guests=True, also=LEARN_PAGES),
    Tab("Rules", "/rules", "book", for_guests=True, also=("/guide",)),
)


def install(app: Flask) -> None:
    app.add_template_global(tabs)


def tabs() -> list[Tab]:
    return [tab for tab in TABS if tab.for_guests or is_host()]
