"""Writes a position as text. `deals` reads it back."""

from collections.abc import Iterator
from itertools import groupby

from pyramid_core.patience.layout import split_rows
from pyramid_core.patience.piles import Pile
from pyramid_core.patience.position import Position


def write(position: Position) -> str:
    return "\n".join([f"Rules: {position.rules}", *drawn_rows(position), *_labelled_lines(position)])


def drawn_rows(position: Position) -> list[str]:
    rows = split_rows(position.pyramid)
    return [
        "  " * (len(rows) - len(row)) + "  ".join(f"{card or '--'!s:2}" for card in row).rstrip()
        for row in rows
    ]


def write_line(position: Position) -> str:
    pyramid = " ".join(str(card or "--") for card in position.pyramid)
    return "; ".join([f"Rules: {position.rules}", f"Pyramid: {pyramid}", *_labelled_lines(position)])


def _labelled_lines(position: Position) -> Iterator[str]:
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
