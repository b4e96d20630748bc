"""Poker night in the browser: ruling on a pot, keeping the score, and settling up."""

from companion.web.poker_night import hands, history, nights, players, pot, saved, table, wording

BLUEPRINTS = tuple(
    module.blueprint for module in (saved, wording, pot, nights, table, players, history, hands)
)
