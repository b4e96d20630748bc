"""Writes a `Memory` down and reads it back. docs/following.md describes the format.

It is a flat dictionary of short parts, so that an earlier memory can be kept as the few parts that differ.
"""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, fields
from typing import Any, TypeAlias

from pyramid_core.cards import Card, parse_card
from pyramid_core.patience.follow.gaps.gap import Change, Standing
from pyramid_core.patience.follow.history.record import Count, Entry, Gap, Record, Step
from pyramid_core.patience.follow.seen.evidence import Evidence
from pyramid_core.patience.follow.seen.overrides import Overrides
from pyramid_core.patience.follow.seen.readings import Reading, Trust
from pyramid_core.patience.follow.seen.view import Glimpse, Spot, View
from pyramid_core.patience.follow.state.memory import Memory, Pending
from pyramid_core.patience.follow.state.questions import Question
from pyramid_core.patience.move import Move
from pyramid_core.patience.piles import UNKNOWN, Pile, PyramidCard
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules

Parts: TypeAlias = dict[str, Any]

DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, StopIteration)
"""What reading parts that were not written here can raise."""
_TRUST_MARKS = dict(zip(Trust, "?~=!", strict=True))


def parts_of(memory: Memory) -> Parts:
    overrides = memory.overrides
    parts: Parts = {
        "rules": str(memory.rules),
        "deals": memory.deals,
        "serials": memory.evidence.next_serial,
        "is_dealing": memory.is_dealing,
        "may_throw_kings": memory.may_throw_kings,
        "word": [
            _spots(overrides.empty),
            _spots(overrides.missed),
            [_cards(pair) for pair in overrides.misread],
        ],
    }
    if memory.game:
        parts["start"] = _position(memory.game.start)
        parts.update((f"entry {at}", _entry(entry)) for at, entry in enumerate(memory.game.entries))
    for serial, votes in memory.evidence.votes.items():
        parts[f"votes {serial}"] = [[str(card), weight] for card, weight in votes.items()]
    if memory.pending:
        question, view = memory.pending
        parts["pending"] = [question.kind, question.text, list(question.places), _view(view)]
    return parts


def memory_of(parts: Parts) -> Memory:
    rules, record, pending = Rules.parse(parts["rules"]), None, None
    if "start" in parts:
        count = sum(name.startswith("entry ") for name in parts)
        entries = (_read_entry(parts[f"entry {at}"], rules) for at in range(count))
        record = Record.starting_at(_read_position(parts["start"], rules)).extended(entries)
    votes = {
        int(name.removeprefix("votes ")): {parse_card(card): float(weight) for card, weight in part}
        for name, part in parts.items()
        if name.startswith("votes ")
    }
    if "pending" in parts:
        kind, text, places, view = parts["pending"]
        pending = Pending(Question(kind, str(text), tuple(places)), _read_view(view))
    empty, missed, misread = parts["word"]
    pairs = ((wrong, right) for wrong, right in map(_read_pile, misread) if wrong)
    return Memory(
        rules,
        record,
        Evidence(votes, int(parts["serials"])),
        Overrides(_read_spots(empty), _read_spots(missed), tuple(pairs)),
        pending,
        bool(parts["is_dealing"]),
        bool(parts["may_throw_kings"]),
        int(parts["deals"]),
    )


def difference(parts: Parts, wanted: Parts) -> Parts:
    """What `patched` needs to make `wanted` of `parts`."""
    return {name: wanted.get(name) for name in parts | wanted if parts.get(name) != wanted.get(name)}


def patched(parts: Parts, patch: Parts) -> Parts:
    return {name: part for name, part in (parts | patch).items() if part is not None}


def _card(card: PyramidCard) -> str:
    if isinstance(card, Reading):
        return f"{card}{_TRUST_MARKS[card.trust]}{card.serial}"
    return "--" if card is None else str(card)


def _read_card(text: str) -> Card | None:
    for trust, mark in _TRUST_MARKS.items():
        card, is_marked, serial = text.partition(mark)
        if is_marked and card:
            return Reading.of(parse_card(card), int(serial), trust)
    return None if text == "--" else parse_card(text)


def _cards(cards: Iterable[PyramidCard]) -> str:
    return " ".join(map(_card, cards))


def _read_pile(text: str) -> tuple[Card | None, ...]:
    return tuple(map(_read_card, text.split()))


def _read_known(text: str) -> tuple[Card, ...]:
    return tuple(filter(None, _read_pile(text)))


def _piles(piles: Mapping[str, Pile]) -> Parts:
    return {name: [_cards(pile.cards), pile.counted] for name, pile in piles.items()}


def _read_piles(part: Parts) -> dict[str, Pile]:
    return {name: Pile(_read_pile(cards), bool(counted)) for name, (cards, counted) in part.items()}


def _spots(spots: Iterable[Spot]) -> list[Any]:
    return [spot if isinstance(spot, int) else list(spot) for spot in sorted(spots, key=str)]


def _read_spots(part: list[Any]) -> frozenset[Spot]:
    return frozenset(spot if isinstance(spot, int) else (str(spot[0]), int(spot[1])) for spot in part)


def _position(position: Position) -> list[Any]:
    cards = [_cards(position.pyramid), _piles(position.piles), _cards(position.discards)]
    return [*cards, position.pass_number, position.pass_known, position.fresh]


def _read_position(part: list[Any], rules: Rules) -> Position:
    pyramid, piles, discards, pass_number, pass_known, fresh = part
    position = Position(
        rules,
        tuple(UNKNOWN if card == str(UNKNOWN) else _read_card(card) for card in pyramid.split()),
        discards=_read_known(discards),
        pass_number=int(pass_number),
        pass_known=bool(pass_known),
        fresh=bool(fresh),
        side_piles=(Pile(),) * len(rules.side_piles),
    )
    if len(position.pyramid) != rules.places:
        raise ValueError("the pyramid is not of these rules")
    for name, pile in _read_piles(piles).items():
        position = position.with_pile(name, pile)
    return position


def _entry(entry: Entry) -> list[Any]:
    if isinstance(entry, Count):
        return ["count", *entry]
    if isinstance(entry, Step):
        move = entry.move
        return [
            move.kind,
            _cards(move.cards),
            list(move.places),
            list(move.ambiguous),
            entry.seen,
            entry.foul,
        ]
    (gone, tops, *told), (position, most), is_fair = entry
    return ["gap", _spots(gone), _piles(tops), *told, _position(position), most, is_fair]


def _read_entry(part: list[Any], rules: Rules) -> Entry:
    match part:
        case ["count", int() | None as size, int() | None as number]:
            return Count(size, number)
        case [
            "gap",
            gone,
            tops,
            int() | None as size,
            int() | None as number,
            position,
            int(most),
            bool(is_fair),
        ]:
            change = Change(_read_spots(gone), _read_piles(tops), size, number)
            return Gap(change, Standing(_read_position(position, rules), most), is_fair)
        case [
            "remove" | "draw" | "redeal" | "show",
            cards,
            places,
            ambiguous,
            bool(seen),
            str() | None as foul,
        ]:
            return Step(Move(part[0], _read_known(cards), tuple(places), tuple(ambiguous)), seen, foul)
    raise ValueError("not an entry")


def _glimpse(glimpse: Glimpse | None) -> list[Any] | None:
    return [_cards(glimpse.cards), *astuple(glimpse)[1:]] if glimpse else None


def _read_glimpse(part: list[Any]) -> Glimpse:
    return Glimpse(_read_known(part[0]), *part[1:])


def _view(view: View) -> list[Any]:
    piles = {name: list(map(_glimpse, pile)) for name, pile in view.piles.items()}
    return [
        list(map(_glimpse, view.pyramid)),
        piles,
        *(getattr(view, field.name) for field in fields(view)[2:]),
    ]


def _read_view(part: list[Any]) -> View:
    pyramid, piles, *flags = part
    return View(
        tuple(glimpse and _read_glimpse(glimpse) for glimpse in pyramid),
        {name: tuple(map(_read_glimpse, pile)) for name, pile in piles.items()},
        *flags,
    )
