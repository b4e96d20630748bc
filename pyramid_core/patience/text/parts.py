"""Sorts one deal's cards into its pyramid and its piles, each in the usual order."""

import re
from itertools import chain
from typing import TypeAlias

from pyramid_core.errors import quoted
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.layout import row_start
from pyramid_core.patience.rules import Rules
from pyramid_core.patience.text import order
from pyramid_core.patience.text.drafts import Draft
from pyramid_core.patience.text.slots import Placeholder, Slot

Parts: TypeAlias = dict[str, list[Slot]]
"""The "pyramid" from its apex, the "discards", and each pile that was mentioned from its top."""


def sort_into_parts(draft: Draft, rules: Rules) -> tuple[Parts, list[str]]:
    """Also gives any mistake that leaves the cards in order, so that others can be named with it."""
    if draft.strange_labels:
        raise DealError(
            f"the label {quoted(draft.strange_labels[0].strip())} is not understood. "
            "Label the parts of a deal 'Pyramid:', 'Stock:' and 'Waste:'"
        )
    lines, notes = dict(draft.parts), dict(draft.notes)
    _settle_synonyms(lines, notes, rules)
    rows = _without_dashes(lines.pop("pyramid"), rules)
    mistakes = []
    try:
        ordered = order.apex_first(rows, notes.get("pyramid", ""), rules, "row" in notes)
    except order.UnevenRowsError as error:
        ordered, mistakes = rows, [str(error)]
    _refuse_stray_notes(draft.stray_notes, notes, rows_moved=ordered != rows)
    pyramid = list(chain.from_iterable(ordered))
    parts: Parts = {
        name: [slot for line in part for slot in line if slot is not Placeholder.DASH]
        for name, part in lines.items()
    }
    if (
        "waste" in parts
        and len(pyramid) == row_start(len(rows))
        and all(len(row) == n for n, row in enumerate(ordered, 1))
    ):
        pyramid += [Placeholder.GAP] * (
            rules.places - len(pyramid)
        )  # rows that are quite gone need not be written
    if "stock" in parts:
        parts["stock"] = order.stock_from_the_top(parts["stock"], notes.get("stock", ""))
    elif len(pyramid) > rules.places:
        pyramid, parts["stock"] = pyramid[: rules.places], pyramid[rules.places :]
    return {"pyramid": pyramid, **_piles(parts, notes, rules)}, mistakes


def _settle_synonyms(lines: dict[str, list[list[Slot]]], notes: dict[str, str], rules: Rules) -> None:
    """A "deck" beside a pyramid is its stock, and so is a "reserve" that holds all the other cards."""
    if "deck" in notes and not (lines.get("deck") and lines["pyramid"]):  # it is the whole deal
        if order.is_top_last("Deck", notes["deck"]):
            raise DealError(
                "write a whole deck apex first, or label its parts 'Pyramid:' and 'Stock (top last):'"
            )
        lines["pyramid"] = lines["pyramid"] + lines.pop("deck", [])
    is_stock = {
        "deck": True,
        "reserve": sum(map(len, lines.get("reserve", ()))) == rules.stock_size and not rules.reserve,
    }
    for word in is_stock:
        if word in lines and is_stock[word] and "stock" not in lines:
            lines["stock"], notes["stock"] = lines.pop(word), notes[word]


def _without_dashes(rows: list[list[Slot]], rules: Rules) -> list[list[Slot]]:
    """A dash is an emptied place if the pyramid needs it to be whole, and otherwise only a separator."""
    if not any(Placeholder.DASH in row for row in rows):
        return rows
    if sum(map(len, rows)) == rules.places:
        return [[Placeholder.GAP if slot is Placeholder.DASH else slot for slot in row] for row in rows]
    kept: list[list[Slot]] = [[slot for slot in row if slot is not Placeholder.DASH] for row in rows]
    return list(filter(None, kept))


def _refuse_stray_notes(stray: list[str], notes: dict[str, str], rows_moved: bool) -> None:
    for note in stray:
        about = {word for word in ("stock", "deck", "waste", "column") if word in note.lower()}
        if about & {"stock", "deck"}:
            is_settled = bool(notes.get("stock"))
        else:
            is_settled = bool(about) or (rows_moved and bool(re.search("row|base|apex|pyramid", note, re.I)))
        if not is_settled:
            raise DealError(
                f"the note {quoted(note)} is about the order of the cards, but belongs to no label. "
                "Put it in one, as in 'Stock (top last):' or 'Pyramid (base first):'"
            )


def _piles(parts: Parts, notes: dict[str, str], rules: Rules) -> Parts:
    piles = {rule.name: rule for rule in rules.piles}
    for name in parts.keys() & piles.keys() - {"stock"}:
        parts[name] = order.pile_from_the_top(piles[name].label, parts[name], notes[name])
    reserves = [rule for rule in rules.piles if rule.role == "reserve"]
    if reserves and not any(rule.name in parts for rule in reserves):
        size = sum(len(rule.dealt) for rule in reserves)
        if "reserve" not in parts and len(parts.get("stock", ())) == size + rules.stock_size:
            parts["reserve"], parts["stock"] = parts["stock"][:size], parts["stock"][size:]
        if "reserve" in parts:
            dealt = parts.pop("reserve")
            if len(dealt) != size:
                raise DealError(
                    f"the reserve has {len(dealt)} places, not {size} (write -- for an emptied one)"
                )
            for rule in reserves:
                slots = (dealt[at - rules.places] for at in reversed(rule.dealt))
                parts[rule.name] = [slot for slot in slots if slot is not Placeholder.GAP]
    for name in parts.keys() - piles.keys() - {"discards"}:
        if name == "stock" and parts[name]:
            raise DealError(
                f"there are {len(parts[name])} cards after the pyramid, not {52 * rules.packs - rules.places}"
            )
        if parts.pop(name):
            raise DealError(f"the rules {rules} have no pile called {quoted(name)}")
    return parts
