"""Writes a position as text, which `deals` reads back, and as an SVG picture for notebooks."""

from collections.abc import Iterator
from itertools import groupby

from pyramid_core.cards import Card
from pyramid_core.patience import _moves
from pyramid_core.patience.layout import row_of, row_start, split_rows
from pyramid_core.patience.piles import Pile, PileRule
from pyramid_core.patience.state import State

WIDTH, HEIGHT, ACROSS, DOWN, MARGIN = 44, 62, 50, 30, 16
PILES_ACROSS = 80
FREE, COVERED, BACK, EMPTY = "#fff", "#dcdfd9", "#31497e", "#124631"


def write(position: State) -> str:
    return "\n".join([f"Rules: {position.rules}", *drawn_rows(position), *_labelled_lines(position)])


def drawn_rows(position: State) -> list[str]:
    rows = split_rows(position.pyramid)
    return [
        "  " * (len(rows) - len(row)) + "  ".join(f"{card or '--'!s:2}" for card in row).rstrip()
        for row in rows
    ]


def write_line(position: State) -> str:
    pyramid = " ".join(str(card or "--") for card in position.pyramid)
    return "; ".join([f"Rules: {position.rules}", f"Pyramid: {pyramid}", *_labelled_lines(position)])


def _labelled_lines(position: State) -> Iterator[str]:
    rules, is_new_deal = position.rules, position.deck is not None
    if rules.reserve:
        places = (position.pile(rule.name) for rule in rules.piles if rule.role == "reserve")
        yield f"Reserve: {' '.join(map(_single_card, places))}"
    for rule in rules.piles:
        pile = position.pile(rule.name)
        if rule.role == "stock":
            yield f"Stock: {_from_the_top(pile)}"
        elif (rule.role == "waste" and not is_new_deal) or len(rule.dealt) > 1:
            yield f"{rule.label}{' (top first)' * (len(pile.cards) > 1)}: {_from_the_top(pile)}"
    if is_new_deal:
        return
    yield f"Discards: {' '.join(map(str, position.discards)) or 'none seen'}"
    if rules.passes != 1 or not position.pass_known:
        yield f"Pass: {position.pass_number}{'' if position.pass_known else ' or later'}"
    if position.fresh:
        yield "Last move: draw"


def _single_card(pile: Pile) -> str:
    if pile.cards:
        return str(pile.top or "??")
    return "--" if pile.counted else "..."


def _from_the_top(pile: Pile) -> str:
    words: list[str] = []
    for run in (list(run) for _, run in groupby(reversed(pile.cards), bool)):
        words += map(str, run) if run[0] else [f"{len(run)} unknown"]
    return " ".join(words if pile.counted else [*words, "..."]) or "empty"


def svg(position: State) -> str:
    rules, exposed = position.rules, _moves.exposed(position.pyramid)
    reserves = [rule for rule in rules.piles if rule.role == "reserve"]
    others = [rule for rule in rules.piles if rule.role != "reserve"]
    width = 2 * MARGIN + max(rules.rows * ACROSS, len(reserves) * ACROSS, len(others) * PILES_ACROSS, 200)
    shapes = []
    for place, card in enumerate(position.pyramid):
        if card:
            row, known = row_of(place), position.card_at(place)
            x = width // 2 + (2 * (place - row_start(row)) - row) * ACROSS // 2
            fill = BACK if not known else FREE if place in exposed else COVERED
            shapes.append(_card(x, MARGIN + row * DOWN, known, fill))
    y = MARGIN + rules.rows * DOWN + HEIGHT - 12
    for piles, across in ((reserves, ACROSS), (others, PILES_ACROSS)):
        for index, rule in enumerate(piles):
            x = width // 2 + (2 * index + 1 - len(piles)) * across // 2
            shapes += _pile(x, y, rule, position.pile(rule.name))
        if piles:
            depth = len(piles[0].dealt) if piles is reserves else 1
            y += (depth - 1) * DOWN + HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" '
        f'viewBox="0 0 {width} {y}" font-family="sans-serif" text-anchor="middle">'
        f'<rect width="{width}" height="{y}" rx="10" fill="#17563c"/>{"".join(shapes)}</svg>'
    )


def _pile(x: int, y: int, rule: PileRule, pile: Pile) -> Iterator[str]:
    shown = {"all": pile.cards, "top": pile.cards[-1:], "none": ()}[rule.shows]
    if not shown:
        yield _card(x, y, None, EMPTY if pile.is_empty else BACK)
    for depth, card in enumerate(shown):
        yield _card(
            x, y + depth * DOWN, card, BACK if not card else FREE if depth == len(shown) - 1 else COVERED
        )
    if rule.shows != "all":
        yield _text(
            x, y + HEIGHT + 17, f"{rule.role.title()} {len(pile.cards) if pile.counted else '?'}", FREE, 12
        )


def _card(x: int, y: int, card: Card | None, fill: str) -> str:
    outline = f'<rect x="{x - WIDTH // 2}" y="{y}" width="{WIDTH}" height="{HEIGHT}" rx="5" '
    ink = "#b3202a" if card and card.suit in ("d", "h") else "#1c1c1c"
    return f'{outline}fill="{fill}" stroke="#0c2e20"/>' + (
        _text(x, y + 21, card.pretty, ink, 17) if card else ""
    )


def _text(x: int, y: int, words: str, ink: str, size: int) -> str:
    return f'<text x="{x}" y="{y}" fill="{ink}" font-size="{size}">{words}</text>'
