"""A position as an SVG picture, for notebooks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyramid_core.cards import Card
from pyramid_core.patience.layout import row_of, row_start

if TYPE_CHECKING:
    from pyramid_core.patience.position import Position

WIDTH, HEIGHT, ACROSS, DOWN, MARGIN = 44, 62, 50, 30, 16


def svg(position: Position) -> str:
    """Only what the player sees is drawn: the stock stays face down."""
    rows, exposed = position.rules.rows, position.exposed()
    width = 2 * MARGIN + max(rows, 4) * ACROSS
    piles_y = MARGIN + rows * DOWN + HEIGHT - 12
    height = piles_y + HEIGHT + 2 * MARGIN
    shapes = [f'<rect width="{width}" height="{height}" rx="10" fill="#17563c"/>']
    for place, card in enumerate(position.pyramid):
        if card:
            row = row_of(place)
            x = width // 2 + (2 * (place - row_start(row)) - row) * ACROSS // 2
            shapes.append(_card(x, MARGIN + row * DOWN, card, "#fff" if place in exposed else "#dcdfd9"))
    piles = (
        ("Stock", position.stock, position.stock_counted, position.stock_top, width // 2 - 40),
        ("Waste", position.waste, position.waste_counted, position.waste_top, width // 2 + 40),
    )
    for name, cards, counted, top, x in piles:
        fill = "#fff" if top else "#31497e" if cards or not counted else "#124631"
        shapes.append(_card(x, piles_y, top, fill))
        shapes.append(_text(x, piles_y + HEIGHT + 17, f"{name} {len(cards) if counted else '?'}", "#fff", 12))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">'
        f"{''.join(shapes)}</svg>"
    )


def _card(x: int, y: int, card: Card | None, fill: str) -> str:
    outline = f'<rect x="{x - WIDTH // 2}" y="{y}" width="{WIDTH}" height="{HEIGHT}" rx="5" '
    ink = "#b3202a" if card and card.suit in ("d", "h") else "#1c1c1c"
    return f'{outline}fill="{fill}" stroke="#0c2e20"/>' + (
        _text(x, y + 21, card.pretty, ink, 17) if card else ""
    )


def _text(x: int, y: int, words: str, ink: str, size: int) -> str:
    return f'<text x="{x}" y="{y}" fill="{ink}" font-size="{size}">{words}</text>'
