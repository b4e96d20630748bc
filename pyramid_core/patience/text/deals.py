"""Reads deals from text. Its last stage makes a position of one deal's lines, or names every mistake."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from pyramid_core.cards import KING, MAX_CARDS_TEXT, Card
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience import audit
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.layout import row_of
from pyramid_core.patience.piles import UNKNOWN, Pile, PileRule
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.state import State
from pyramid_core.patience.text.drafts import SLIP, Draft, gather
from pyramid_core.patience.text.lines import OVERLONG, read_lines
from pyramid_core.patience.text.parts import Parts, sort_into_parts
from pyramid_core.patience.text.slots import Placeholder, Slot, Typo

NO_CARDS = "no cards were found. Write a deal apex first, row by row, then the stock: 6d 5h Ah ..."


def read_states(text: str | Iterable[str], rules: RulesLike | None = None) -> Iterator[State | DealError]:
    chosen = Rules.parse(rules) if rules else None
    drafts = gather(read_lines(_lines_of(text)), chosen)
    draft, count = next(drafts, None), 1
    if draft is None:
        yield DealError(NO_CARDS)
    while draft:
        try:
            position = position_from(draft, chosen)
        except InputError as error:
            following = next(drafts, None)
            where = f"deal {count} (line {draft.line_number}): " if following or count > 1 else ""
            yield DealError(f"{where}{error}")
        else:
            yield position
            following = next(drafts, None)
        draft, count = following, count + 1


def read_state(text: str, rules: RulesLike | None = None) -> State:
    if not isinstance(text, str) or len(text) > MAX_CARDS_TEXT:
        raise DealError(f"a deal is text of at most {MAX_CARDS_TEXT:,} characters")
    deals = list(read_states(text, rules))
    for deal in deals:
        if isinstance(deal, DealError):
            raise deal
    if len(deals) > 1:
        raise DealError(f"there are {len(deals)} deals here, and only one is wanted")
    assert isinstance(deals[0], State)
    return deals[0]


def _lines_of(text: str | Iterable[str]) -> Iterator[str]:
    if not isinstance(text, Iterable):
        raise DealError(f"the deals must be text or lines of text, not {type(text).__name__}")
    for piece in io.StringIO(text, newline=None) if isinstance(text, str) else text:
        if not isinstance(piece, str):
            raise DealError(f"the deals must be text or lines of text, not {type(piece).__name__}")
        yield from piece.splitlines() or [""]


def position_from(draft: Draft, chosen: Rules | None) -> State:
    if OVERLONG in draft.notes:
        raise DealError(f"the line is too long for a deal: the limit is {MAX_CARDS_TEXT:,} characters")
    rules = chosen or Rules.parse(draft.notes.get("rules") or draft.rules)
    parts, mistakes = sort_into_parts(draft, rules)
    deck = [*parts["pyramid"], *parts.get("stock", ())]
    is_first_pass = draft.notes.get("pass", "1") == "1"
    if len(parts) == 2 and len(parts["pyramid"]) == rules.places and len(deck) == 52 * rules.packs:
        cards = [slot for slot in deck if isinstance(slot, Card)]
        if len(cards) == len(deck) and is_first_pass and not mistakes:  # the usual case, made quick
            return _checked(State.deal(cards, rules))
    is_new_deal = _is_untouched(parts, rules)
    _refuse_mistakes(rules, parts, is_new_deal, mistakes, "stock" in draft.parts)
    if is_new_deal and is_first_pass:
        return _new_deal(parts, rules)
    return _game_in_progress(parts, rules, draft.notes)


def _checked(state: State) -> State:
    audit.check(state)
    return state


def _is_untouched(parts: Parts, rules: Rules) -> bool:
    if Placeholder.GAP in parts["pyramid"] or "discards" in parts:
        return False
    return all(
        rule.role == "reserve"
        and len(parts[rule.name]) == len(rule.dealt)
        and Placeholder.MORE not in parts[rule.name]
        for rule in rules.piles
        if rule.name in parts and rule.role != "stock"
    )


def _cards(slots: list[Slot]) -> tuple[Card | None, ...]:
    return tuple([slot if isinstance(slot, Card) else None for slot in slots if slot is not Placeholder.MORE])


def _refuse_mistakes(
    rules: Rules, parts: Parts, is_new_deal: bool, known: list[str], has_stock_label: bool
) -> None:
    piles = {rule.name: audit.where(rule) for rule in rules.piles}
    slots = [
        (slot, f"in row {row_of(index) + 1}" if name == "pyramid" else f"in {piles.get(name, f'the {name}')}")
        for name, part in parts.items()
        for index, slot in enumerate(part)
    ]
    clauses = [*islice(_misfits(slots, len(parts["pyramid"])), audit.MOST_NAMED), *known]
    pack, stock, in_pyramid = 52 * rules.packs, parts.get("stock", []), len(parts["pyramid"])
    is_whole_deck = is_new_deal and bool(stock) and Placeholder.MORE not in stock
    if not known and (in_pyramid != rules.places or (is_whole_deck and len(slots) != pack)):
        clauses.append(_miscount(rules, in_pyramid if has_stock_label else rules.places, len(slots)))
    if clauses and len(slots) <= pack + SLIP:
        placed = [(slot, where) for slot, where in slots if isinstance(slot, Card)]
        clauses += audit.repeats(rules, placed)
        if is_whole_deck and len(placed) >= pack - audit.MOST_NAMED:
            clauses += audit.absences(rules, (card for card, _ in placed))
    if clauses:
        raise DealError("; ".join(clauses))


def _misfits(slots: list[tuple[Slot, str]], in_pyramid: int) -> Iterator[str]:
    """The pyramid's slots come first."""
    for index, (slot, where) in enumerate(slots):
        if isinstance(slot, Typo):
            advice = " (numbers run together can be read in more than one way: put spaces between them)"
            is_run_of_digits = slot.text.isdigit() and len(slot.text) > 2
            yield f"{quoted(slot.text)} {where} is not a card{advice * is_run_of_digits}"
        elif slot is Placeholder.MORE and index < in_pyramid:
            yield f"there is a ... {where}: write ?? for each unknown card"
        elif slot is Placeholder.GAP and index >= in_pyramid:
            yield f"there is a gap {where}: write ?? for an unknown card"


def _miscount(rules: Rules, in_pyramid: int, in_all: int) -> str:
    if in_all == 104 and rules.packs == 1:
        return "there are 104 cards: two packs need the rules 'double', and two deals need a line each"
    if in_pyramid != rules.places:
        return f"the pyramid has {in_pyramid} cards, not {rules.places}"
    found = f"there are {in_all} cards" if in_all != 1 else "there is one card"
    return f"{found}, but a deal has {52 * rules.packs} and a pyramid alone has {rules.places}"


def _new_deal(parts: Parts, rules: Rules) -> State:
    """What is not written is unknown."""
    deck = [*_cards(parts["pyramid"]), *[None] * (52 * rules.packs - rules.places)]
    for rule in rules.piles:
        cards = _cards(parts.get(rule.name, []))
        if len(cards) > len(rule.dealt):
            raise DealError(f"{audit.where(rule)} is dealt {len(rule.dealt)} cards, not {len(cards)} (P2)")
        for at, card in zip(reversed(rule.dealt), cards, strict=False):
            deck[at] = card
    return _checked(State.deal(deck, rules))


def _game_in_progress(parts: Parts, rules: Rules, notes: dict[str, str]) -> State:
    pass_number = re.fullmatch(r"([0-9]{1,6})(?: ?(?:of|/) ?\w+)?( or later)?", notes.get("pass", "1"))
    if not pass_number:
        raise DealError(f"the pass is a number, not {quoted(notes['pass'])}")
    places = {Placeholder.GAP: None, Placeholder.UNKNOWN: UNKNOWN}
    position = State(
        rules,
        tuple(slot if isinstance(slot, Card) else places[Placeholder(slot)] for slot in parts["pyramid"]),
        discards=audit.in_order(filter(None, _cards(parts.get("discards", [])))),
        pass_number=int(pass_number[1]),
        pass_known=not pass_number[2] if "pass" in notes else rules.passes == 1,
        fresh=notes.get("last move", "").lower().startswith("draw"),
        side_piles=(Pile(),) * len(rules.side_piles),
    )
    for rule in rules.piles:
        position = position.with_pile(rule.name, _pile(rule, parts))
    audit.check(position)
    if "discards" in parts:
        return position
    if position.is_known:
        return _with_discards(position)
    # Somebody who gives one waste card, and no account of the others, has given its top.
    for rule in rules.piles:
        if rule.role == "waste" and len(parts.get(rule.name, [])) == 1:
            position = position.with_pile(rule.name, position.pile(rule.name)._replace(counted=False))
    return position


def _pile(rule: PileRule, parts: Parts) -> Pile:
    """A waste that is not mentioned beside a stock is empty. Of any other such pile, nothing is known."""
    slots = parts.get(rule.name, [] if rule.role == "waste" and "stock" in parts else [Placeholder.MORE])
    return Pile(_cards(slots)[::-1], Placeholder.MORE not in slots)


def _with_discards(position: State) -> State:
    """Whatever is not on the table has been removed, so it must pair up."""
    gone = audit.unseen(position)
    count = Counter(card.rank for card in gone)
    if odd := [card for card in gone if card.rank != KING and count[card.rank] > count[KING - card.rank]]:
        raise DealError(
            f"the cards that are gone do not pair up (P4): {'one of ' * (len(odd) > 1)}"
            f"{audit.listed_briefly(odd)} must still be in play. "
            "Write ... in a pile for cards that you cannot see"
        )
    return replace(position, discards=gone)
