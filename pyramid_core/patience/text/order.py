"""Which way round a deal was typed. The rows' lengths and the labels' notes decide; a doubt is refused."""

import re
from itertools import accumulate, chain, islice

from pyramid_core.errors import quoted
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.layout import row_start
from pyramid_core.patience.rules import Rules
from pyramid_core.patience.text.slots import Placeholder, Slot

_TOP, _BOTTOM = r"(?:top|apex|next)(?: card| row)?", r"(?:bottom|base)(?: card| row)?"
_FIRST, _LAST = r"(?:is )?(?:first|at the start|on the left)", r"(?:is )?(?:last|at the end|on the right)"
_TOP_FIRST = rf"{_TOP} {_FIRST}|{_BOTTOM} {_LAST}|{_TOP} (?:to {_BOTTOM}|down)|from (?:the |its )?{_TOP}"
_TOP_LAST = rf"{_TOP} {_LAST}|{_BOTTOM} {_FIRST}|{_BOTTOM} (?:to {_TOP}|up)|from (?:the |its )?{_BOTTOM}"
_TURNED_ROUND = r"(?:in )?reversed?(?: order)?|backwards?|upside down"
_AS_DRAWN = r"as drawn|(?:in )?(?:draw|drawing) order|in the order drawn"
_NO_NEWS = r"\d+(?: cards?| rows?)?|face (?:down|up)|row by row|left to right|in order|and|the"
_BACKWARDS = re.compile(rf"\b(?:{_TOP_LAST}|{_TURNED_ROUND})\b")


def backwards_phrase(text: str) -> str:
    """Any words in a text which say that cards are not in the usual order."""
    found = _BACKWARDS.search(_in_words(text))
    return found[0] if found else ""


def _in_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def is_top_last(label: str, note: str, as_drawn: bool = False) -> bool | None:
    """None if the note does not say. `as_drawn` is the answer for a pile written in the order drawn."""
    meanings = {_TOP_FIRST: False, _TOP_LAST: True, _AS_DRAWN: as_drawn, _NO_NEWS: None}
    if not as_drawn:  # the waste has no usual order to be the reverse of
        meanings[_TURNED_ROUND] = True
    rest, said = _in_words(note), set()
    for form, meaning in meanings.items():
        rest, count = re.subn(rf"\b(?:{form})\b", "", rest)
        said |= {meaning} if count and meaning is not None else set()
    if rest.strip() or len(said) > 1:
        raise DealError(
            f"the note {quoted(note.strip('() '))} after '{label}' is not understood. "
            f"Write '{label} (top first):' or '{label} (top last):'"
        )
    return said.pop() if said else None


def stock_from_the_top(slots: list[Slot], note: str) -> list[Slot]:
    return slots[::-1] if note and is_top_last("Stock", note) else slots


def pile_from_the_top(label: str, slots: list[Slot], note: str) -> list[Slot]:
    """For a waste or a column, which people write either way."""
    top_last = is_top_last(label, note, as_drawn=True)
    if top_last is None and len(slots) > 1:
        if not isinstance(slots[0], Placeholder) and not isinstance(slots[-1], Placeholder):
            raise DealError(
                f"which end of the {label.lower()} is its top? "
                f"Label it '{label} (top first):' or '{label} (top last):'"
            )
        top_last = not isinstance(slots[-1], Placeholder)
    return slots[::-1] if top_last else slots


def apex_first(lines: list[list[Slot]], note: str, rules: Rules, are_labelled: bool) -> list[list[Slot]]:
    """The lines of a pyramid from its apex down, and then any that hold the rest of the deck."""
    widths, rows = [len(line) for line in lines], rules.rows
    said_base_first = is_top_last("Pyramid", note) if note else None
    if not lines or rows == 1:
        return lines
    start, height = _find_rows(widths, rows, are_labelled)
    if height:
        before, after = lines[:start], lines[start + height :]
        if before and after:
            raise DealError(
                "there are cards both before and after the pyramid's rows: label the stock 'Stock:'"
            )
        return sorted(lines[start : start + height], key=len) + before + after
    _refuse_uneven_rows(widths, rows)
    if widths[-1] == rules.places and sum(widths) == 52 * rules.packs:
        lines = [lines[-1], *lines[:-1]]
    if not said_base_first:
        return lines
    slots = chain.from_iterable(lines)
    return [*reversed([list(islice(slots, width)) for width in range(rows, 0, -1)]), list(slots)]


def _find_rows(widths: list[int], rows: int, are_labelled: bool) -> tuple[int, int]:
    """Where the lines that are plainly a pyramid's rows start, and how many they are."""
    if len(widths) < rows:  # rows that are quite gone need not be written
        rows = len(widths)
    rising = list(range(1, rows + 1))
    runs = [widths[start : start + rows] for start in range(len(widths) - rows + 1)]
    for start, run in enumerate(runs):
        if run in (rising, rising[::-1]) or (are_labelled and sorted(run) == rising):
            return start, rows
    return 0, 0


def _refuse_uneven_rows(widths: list[int], rows: int) -> None:
    """Lines that look like rows, with a card on the wrong one, would otherwise shift every card after it."""
    triples = list(zip(widths, widths[1:], widths[2:], strict=False))
    if (rows, rows - 1, rows - 2) in triples[:1] or (3, 2, 1) in triples:
        raise DealError(f"the rows seem to be typed base first, but hold {_counts(widths, rows)} cards")
    has_every_row = rows > 2 and set(widths) >= set(range(1, rows + 1))
    if has_every_row or ((1, 2, 3) in triples[1:] and widths[:2] != [1, 2]):
        raise DealError(
            f"the pyramid's rows cannot be told apart: the lines hold {_counts(widths, rows)} cards"
        )
    line_ends = {end for end in accumulate(widths) if end < row_start(rows)}
    row_ends = {row_start(row) for row in range(1, rows)}
    # Rows may be run together on a line, or wrapped over several.
    if widths[:2] == [1, 2] and not (line_ends <= row_ends or row_ends <= line_ends):
        row, width = next((row, width) for row, width in enumerate(widths, 1) if width != row)
        raise UnevenRowsError(f"row {row} has {width} cards, not {row} (write -- for an emptied place)")


class UnevenRowsError(DealError):
    """The rows are in the usual order, so the other mistakes can be named with this one."""


def _counts(widths: list[int], rows: int) -> str:
    return ", ".join(map(str, widths[: rows + 2]))
