"""Writes a position as text. `deals` reads it back."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from pyramid_core.cards import Card
from pyramid_core.patience.layout import split_rows

if TYPE_CHECKING:
    from pyramid_core.patience.position import Position


def write(position: Position) -> str:
    rows = split_rows(position.pyramid)
    drawing = [
        "  " * (len(rows) - len(row)) + "  ".join(f"{card or '--'!s:2}" for card in row).rstrip()
        for row in rows
    ]
    return "\n".join([f"Rules: {position.rules}", *drawing, *_labelled_lines(position)])


def write_line(position: Position) -> str:
    pyramid = " ".join(str(card or "--") for card in position.pyramid)
    return "; ".join([f"Rules: {position.rules}", f"Pyramid: {pyramid}", *_labelled_lines(position)])


def _labelled_lines(position: Position) -> list[str]:
    rules = position.rules
    lines = [f"Stock: {_pile(position.stock, position.stock_counted)}"]
    is_new_deal = position == type(position)(rules, position.pyramid, position.stock) and not position.score
    if is_new_deal and position.stock_counted and len(position.stock) == rules.stock_size:
        return lines
    order = " (top first)" if len(position.waste) > 1 else ""
    lines.append(f"Waste{order}: {_pile(position.waste[::-1], position.waste_counted)}")
    lines.append(f"Discards: {' '.join(map(str, position.discards)) or 'none seen'}")
    if rules.passes != 1 or not position.pass_known:
        lines.append(f"Pass: {position.pass_number}{'' if position.pass_known else ' or later'}")
    if position.fresh:
        lines.append("Last move: draw")
    return lines


def _pile(cards: tuple[Card | None, ...], counted: bool) -> str:
    words: list[str] = []
    for run in (list(run) for _, run in groupby(cards, bool)):
        words += map(str, run) if run[0] else [f"{len(run)} unknown"]
    return " ".join(words if counted else [*words, "..."]) or "empty"
