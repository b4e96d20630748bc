"""Poker night in the browser: ruling on a pot, keeping the score, and settling up."""

from companion.web.poker_night import (
    books,
    hands,
    history,
    nights,
    players,
    pot,
    saved,
    season,
    seats,
    table,
)

BLUEPRINTS = tuple(
    module.blueprint for module in (saved, pot, books, nights, season, table, seats, players, history, hands)
)
