"""The third stage of reading deals: finds where each one ends, and sorts its lines by their labels."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from pyramid_core.errors import InputError
from pyramid_core.patience.rules import PRESETS, Rules
from pyramid_core.patience.text.lines import OVERLONG, SETTINGS, STRAY_NOTE, TypedLine
from pyramid_core.patience.text.slots import Slot

SLIP = 3
"""A deal with this many cards too few or too many is a mistyped deal, not a part of one."""


class Draft:
    """One deal's lines."""

    def __init__(self, rules: Rules, line_number: int, stray_notes: list[str]) -> None:
        self.rules, self.line_number = rules, line_number
        self.parts: dict[str, list[list[Slot]]] = {"pyramid": []}
        """The lines under each label. Those with none count as the pyramid's."""
        self.notes: dict[str, str] = {}
        self.stray_notes = stray_notes
        """Words about the cards' order that belong to no label."""
        self.strange_labels: list[str] = []
        self.size = self._pyramid_size = 0
        self._part = "pyramid"

    def add(self, line: TypedLine, ahead: Sequence[TypedLine]) -> None:
        if line.label == STRAY_NOTE:
            self.stray_notes.append(line.text)
            return
        if line.label in (*SETTINGS, OVERLONG):
            self.notes[line.label] = line.text
            return
        if line.label:
            self._part = "pyramid" if line.label == "row" or self._is_whole_deck(line) else line.label
            self.notes[line.label] = self.notes.get(line.label, "") + line.text
        elif line.heading and self.size:
            self.strange_labels.append(line.heading)
        elif not self._pyramid_size and self._starts_a_pyramid(line, ahead):
            self._part = "pyramid"
        lines = self.parts.setdefault(self._part, [])
        if line.groups:
            slots = iter(line.slots)
            lines += [list(islice(slots, width)) for width in line.groups]
        elif line.slots:
            lines.append(line.slots)
        self.size += line.size
        self._pyramid_size += line.size if self._part == "pyramid" else 0

    def ends_before(self, line: TypedLine, ahead: Sequence[TypedLine]) -> bool:
        """Whether a new deal begins at this line."""
        if OVERLONG in self.notes or line.label == OVERLONG:
            return bool(self.size or OVERLONG in self.notes)
        if not self.size or line.label == STRAY_NOTE:
            return False
        if line.label is None:
            return bool(self._pyramid_size) and self._ends_before_cards(line, ahead)
        if line.label == "row":
            return self._pyramid_size >= self.rules.places or (line.size == 1 and self._has_apex())
        heads_a_deal = bool(ahead) and ahead[0].label in (None, "pyramid") and not ahead[0].after_break
        if line.label == "pyramid" or (line.label == "rules" and heads_a_deal) or self._is_whole_deck(line):
            return bool(self._pyramid_size)
        return line.label in self.notes

    def _ends_before_cards(self, line: TypedLine, ahead: Sequence[TypedLine]) -> bool:
        pack, places = 52 * self.rules.packs, self.rules.places
        if self._starts_a_pyramid(line, ahead):
            if self.size == self._pyramid_size == pack - places:
                return False  # the stock came first
            if line.size != places or self.size == places:
                return len(line.slots) == 1 or self._pyramid_size >= places - SLIP
        if line.size >= pack - SLIP:
            return True
        if line.after_break and abs(self.size - pack) <= SLIP and ahead and not ahead[0].after_break:
            return True
        return abs(self.size + line.size - pack) > abs(self.size - pack) + (line.size <= SLIP) * SLIP

    def _starts_a_pyramid(self, line: TypedLine, ahead: Sequence[TypedLine]) -> bool:
        width, rows = len(line.slots), self.rules.rows
        if width not in (1, rows):
            return line.size == self.rules.places
        widths = [width, *(len(each.slots) for each in ahead if not each.label)]
        return widths in ([1, 2, 3], [rows, rows - 1, rows - 2])

    def _has_apex(self) -> bool:
        return any(len(line) == 1 for line in self.parts["pyramid"])

    def _is_whole_deck(self, line: TypedLine) -> bool:
        """ "Deck:" is the stock to some, and all the cards to others."""
        return line.label == "deck" and line.size > 52 * self.rules.packs - self.rules.places + SLIP


def gather(lines: Iterable[TypedLine], chosen: Rules | None) -> Iterator[Draft]:
    """A "Rules:" line holds until the next one, and a note above the first deal holds for them all."""
    draft: Draft | None = None
    opening_notes: list[str] = []
    latest_notes: list[str] = []
    for line, ahead in _with_lookahead(lines):
        if draft is None:
            draft = Draft(chosen or PRESETS["standard"], line.number, [])
        elif draft.ends_before(line, ahead):
            yield draft
            draft = Draft(draft.rules, line.number, opening_notes + latest_notes)
        draft.add(line, ahead)
        if line.label == STRAY_NOTE:
            (latest_notes if draft.size else opening_notes).append(line.text)
        elif line.slots:
            latest_notes.clear()
        elif line.label == "rules" and not chosen:
            with suppress(InputError):  # it is reported with the deal
                draft.rules = Rules.parse(line.text)
    if draft and (draft.size or OVERLONG in draft.notes):
        yield draft


def _with_lookahead(lines: Iterable[TypedLine]) -> Iterator[tuple[TypedLine, Sequence[TypedLine]]]:
    """Each line with the next two."""
    window: deque[TypedLine] = deque()
    for line in lines:
        window.append(line)
        if len(window) > 2:
            yield window.popleft(), window
    while window:
        yield window.popleft(), window
