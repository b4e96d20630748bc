"""Poker night in the browser: ruling on a pot, keeping the score, and settling up."""

from companion.web.poker_night import (
    books,
    hands,
    history,
    importing,
    nights,
    players,
    pot,
    saved,
    table,
    wording,
)

BLUEPRINTS = tuple(
    module.blueprint
    for module in (saved, wording, pot, books, nights, importing, table, players, history, hands)
)
