"""Reads deals and positions from text: gathers lines into deals, and makes a position of each."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pyramid_core.cards import KING, MAX_CARDS_TEXT, Card
from pyramid_core.errors import InputError, quoted, require
from pyramid_core.patience import audit
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.layout import row_of, row_start
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import PRESETS, Rules, RulesLike
from pyramid_core.patience.text.lines import SETTINGS, Line, Mark, Slot, Typo, read_lines

NO_CARDS = "no cards were found. Write a deal apex first, row by row, then the stock: 6d 5h Ah ..."
SLIP = 3
"""A deal with this many cards too few or too many is a mistyped deal, not a part of one."""


class Draft:
    """One deal's lines, sorted by their labels."""

    def __init__(self, rules: Rules, line_number: int) -> None:
        self.rules, self.line_number = rules, line_number
        self.parts: dict[str, list[Slot]] = {"pyramid": []}
        self.notes: dict[str, str] = {}
        self.widths: list[int] = []
        self.part = "pyramid"
        self.size = 0

    def add(self, line: Line) -> None:
        if line.label in (*SETTINGS, "overlong"):
            self.notes[line.label] = line.text
            return
        if line.label:
            self.part = "pyramid" if line.label == "row" else line.label
            self.notes[self.part] = line.text
        self.parts.setdefault(self.part, []).extend(line.slots)
        self.size += line.size
        if self.part == "pyramid" and line.slots:
            self.widths.append(len(line.slots))

    def ends_before(self, line: Line, ahead: list[Line]) -> bool:
        """Whether a new deal begins at this line."""
        pack, pyramid = 52 * self.rules.packs, self.parts["pyramid"]
        if "overlong" in self.notes or line.label == "overlong":
            return bool(self.size or "overlong" in self.notes)
        if (
            line.label == "rules"
            and ahead
            and ahead[0].label in (None, "pyramid")
            and not ahead[0].after_break
        ):
            return bool(pyramid)
        if line.label == "pyramid":
            return bool(pyramid)
        if line.label:
            return line.label != "row" and line.label in self.notes and bool(pyramid)
        if not pyramid:
            return False
        is_apex = [len(row.slots) for row in (line, *ahead[:2])] == [1, 2, 3]
        if is_apex or line.size >= pack - SLIP or line.size == self.size == self.rules.places:
            return True
        if line.after_break and abs(self.size - pack) <= SLIP and ahead and not ahead[0].after_break:
            return True
        return abs(self.size + line.size - pack) > abs(self.size - pack) + (line.size <= SLIP) * SLIP


def read_deals(text: str, rules: RulesLike | None = None) -> Iterator[Position | DealError]:
    """Each deal or position in a text, in order. One that cannot be read gives its error, and the rest go on.

    A "Rules:" line holds until the next one, unless `rules` overrides them all.
    """
    require(text, str, "the text of the deals")
    chosen = Rules.parse(rules) if rules else None
    drafts = _drafts(read_lines(text), chosen)
    draft, count = next(drafts, None), 1
    if draft is None:
        yield DealError(NO_CARDS)
    while draft:
        following = next(drafts, None)
        try:
            yield _position(draft, chosen)
        except InputError as error:
            where = f"deal {count} (line {draft.line_number}): " if following or count > 1 else ""
            yield DealError(f"{where}{error}")
        draft, count = following, count + 1


def read_deal(text: str, rules: RulesLike | None = None) -> Position:
    if not isinstance(text, str) or len(text) > MAX_CARDS_TEXT:
        raise DealError(f"a deal is text of at most {MAX_CARDS_TEXT:,} characters")
    deals = list(read_deals(text, rules))
    for deal in deals:
        if isinstance(deal, DealError):
            raise deal
    if len(deals) > 1:
        raise DealError(f"there are {len(deals)} deals here, and only one is wanted")
    assert isinstance(deals[0], Position)
    return deals[0]


def _drafts(lines: list[Line], chosen: Rules | None) -> Iterator[Draft]:
    draft = None
    for index, line in enumerate(lines):
        if draft is None:
            draft = Draft(chosen or PRESETS["standard"], line.number)
        elif draft.ends_before(line, lines[index + 1 : index + 3]):
            yield draft
            draft = Draft(draft.rules, line.number)
        draft.add(line)
        if line.label == "rules" and not chosen:
            try:
                draft.rules = Rules.parse(line.text)
            except InputError:
                continue  # reported with the deal
    if draft and (draft.size or "overlong" in draft.notes):
        yield draft


def _position(draft: Draft, chosen: Rules | None) -> Position:
    if "overlong" in draft.notes:
        raise DealError(f"the line is too long for a deal: the limit is {MAX_CARDS_TEXT:,} characters")
    rules = chosen or Rules.parse(draft.notes.get("rules") or draft.rules)
    parts: dict[str, list[Slot]] = {
        name: [slot for slot in slots if slot is not Mark.DASH] for name, slots in draft.parts.items()
    }
    if len(parts["pyramid"]) < rules.places == len(draft.parts["pyramid"]):
        parts["pyramid"] = [Mark.GAP if slot is Mark.DASH else slot for slot in draft.parts["pyramid"]]
    in_rows = draft.widths == list(range(1, len(draft.widths) + 1))
    if in_rows and "waste" in parts:  # rows that are quite gone need not be written
        parts["pyramid"] += [Mark.GAP] * (rules.places - row_start(len(draft.widths)))
    if "stock" not in parts and len(parts["pyramid"]) > rules.places:
        parts["pyramid"], parts["stock"] = parts["pyramid"][: rules.places], parts["pyramid"][rules.places :]
    is_new_deal = Mark.GAP not in parts["pyramid"] and not parts.keys() & {"waste", "discards"}
    _refuse_mistakes(draft, rules, parts, is_new_deal)
    pyramid, stock = _cards(parts["pyramid"]), _cards(parts.get("stock", []))
    if is_new_deal and draft.notes.get("pass", "1") == "1":
        return Position(rules, pyramid, stock + (None,) * (rules.stock_size - len(stock))).check()
    return _game_in_progress(Position(rules, pyramid, stock), parts, draft.notes)


def _cards(slots: list[Slot]) -> tuple[Card | None, ...]:
    return tuple([slot if isinstance(slot, Card) else None for slot in slots if slot is not Mark.MORE])


def _refuse_mistakes(draft: Draft, rules: Rules, parts: dict[str, list[Slot]], is_new_deal: bool) -> None:
    slots = [
        (slot, f"in row {row_of(index) + 1}" if name == "pyramid" else f"in the {name}")
        for name, part in parts.items()
        for index, slot in enumerate(part)
    ]
    clauses = list(islice(_misfits(slots), audit.MOST_NAMED))
    pack, stock = 52 * rules.packs, parts.get("stock", [])
    is_whole_deck = is_new_deal and bool(stock) and Mark.MORE not in stock
    if len(parts["pyramid"]) != rules.places or (is_whole_deck and len(slots) != pack):
        clauses.append(_miscount(draft, rules, len(parts["pyramid"]), len(slots)))
    if clauses and len(slots) <= pack + SLIP:
        placed = [(slot, where) for slot, where in slots if isinstance(slot, Card)]
        clauses += audit.repeats(rules, placed)
        if is_whole_deck and len(placed) >= pack - audit.MOST_NAMED:
            clauses += audit.absences(rules, (card for card, _ in placed))
    if clauses:
        raise DealError("; ".join(clauses))


def _misfits(slots: list[tuple[Slot, str]]) -> Iterator[str]:
    for slot, where in slots:
        if isinstance(slot, Typo):
            advice = " (numbers run together can be read in more than one way: put spaces between them)"
            is_run_of_digits = slot.text.isdigit() and len(slot.text) > 2
            yield f"{quoted(slot.text)} {where} is not a card{advice * is_run_of_digits}"
        elif slot in (Mark.UNKNOWN, Mark.MORE) and "row" in where:
            yield f"a card {where} is unknown, but the pyramid lies face up (P2)"
        elif slot is Mark.GAP and "row" not in where:
            yield f"there is a gap {where}: write ?? for an unknown card"


def _miscount(draft: Draft, rules: Rules, in_pyramid: int, in_all: int) -> str:
    if in_all == 104 and rules.packs == 1:
        return "there are 104 cards: two packs need the rules 'double', and two deals need a line each"
    if len(draft.widths) >= rules.rows > 2 and draft.widths[:2] == [1, 2]:
        for row, width in enumerate(draft.widths[: rules.rows], 1):
            if width != row:
                return f"row {row} has {width} cards, not {row} (write -- for an emptied place)"
    if "stock" in draft.parts and in_pyramid != rules.places:
        return f"the pyramid has {in_pyramid} cards, not {rules.places}"
    found = f"there are {in_all} cards" if in_all != 1 else "there is one card"
    return f"{found}, but a deal has {52 * rules.packs} and a pyramid alone has {rules.places}"


def _game_in_progress(position: Position, parts: dict[str, list[Slot]], notes: dict[str, str]) -> Position:
    stock, waste = (
        parts.get("stock", [Mark.MORE]),
        parts.get("waste", [] if "stock" in parts else [Mark.MORE]),
    )
    pass_number = re.fullmatch(r"([0-9]{1,6})(?: ?(?:of|/) ?\w+)?( or later)?", notes.get("pass", "1"))
    if not pass_number:
        raise DealError(f"the pass is a number, not {quoted(notes['pass'])}")
    position = replace(
        position,
        waste=_cards(_top_last(waste, notes.get("waste", "").lower())),
        discards=audit.in_order(filter(None, _cards(parts.get("discards", [])))),
        pass_number=int(pass_number[1]),
        pass_known=not pass_number[2] if "pass" in notes else position.rules.passes == 1,
        fresh=notes.get("last move", "").lower().startswith("draw"),
        stock_counted=Mark.MORE not in stock,
        waste_counted=Mark.MORE not in waste,
    ).check()
    if "discards" in parts:
        return position
    if position.is_known:
        return _with_discards(position)
    # Somebody who gives one waste card, and no account of the others, has given its top.
    return replace(position, waste_counted=False) if len(waste) == 1 else position


def _top_last(waste: list[Slot], note: str) -> list[Slot]:
    if re.search("top (?:card )?last|bottom (?:card )?first|as drawn", note):
        return waste
    if re.search("top (?:card )?first", note) or len(waste) < 2 or isinstance(waste[-1], Mark):
        return waste[::-1]
    if isinstance(waste[0], Mark):
        return waste
    raise DealError("which end of the waste is its top? Label it 'Waste (top first):' or 'Waste (top last):'")


def _with_discards(position: Position) -> Position:
    """Whatever is not on the table has been removed, so it must pair up."""
    gone = position.unseen()
    count = Counter(card.rank for card in gone)
    if odd := [card for card in gone if card.rank != KING and count[card.rank] > count[KING - card.rank]]:
        raise DealError(
            f"the cards that are gone do not pair up (P4): {'one of ' * (len(odd) > 1)}"
            f"{audit.listed_briefly(odd)} must still be in play. "
            "Write ... in a pile for cards that you cannot see"
        )
    return replace(position, discards=gone)
