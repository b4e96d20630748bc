"""Writes a `Memory` down and reads it back. docs/following.md describes the format.

It is a flat dictionary of short parts, so that an earlier memory can be kept as the few parts that differ.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any, TypeAlias

from pyramid_core.cards import Card, parse_card
from pyramid_core.patience.follow.events import Question
from pyramid_core.patience.follow.evidence import CardReading, Evidence, Overrides, Trust
from pyramid_core.patience.follow.gaps import Standing, TableChange
from pyramid_core.patience.follow.memory import Memory, Pending
from pyramid_core.patience.follow.record import DealEntry, Gap, Record, StockCount, TableMove
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.follow.view import Glimpse, TableView
from pyramid_core.patience.move import Move
from pyramid_core.patience.piles import UNKNOWN, Pile, PyramidCard
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules

FORMAT = 2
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
        "swaps": [list(swap) for swap in memory.swaps],
        "helped": memory.is_helped,
        "word": {
            "empty": _spots(overrides.empty),
            "missed": _spots(overrides.missed),
            "misread": [{"read": _card(wrong), "is": _card(right)} for wrong, right in overrides.misread],
            "displaced": [{"by": serial, "card": _card(card)} for serial, card in overrides.displaced],
        },
    }
    if memory.game:
        parts["start"] = _position(memory.game.start)
        parts.update((f"entry {at}", _entry(entry)) for at, entry in enumerate(memory.game.entries))
    for serial, votes in sorted(memory.evidence.votes.items()):
        parts[f"votes {serial}"] = {str(card): weight for card, weight in votes.items()}
    if memory.pending:
        question, view = memory.pending
        asked = {"kind": question.kind, "text": question.text, "places": list(question.places)}
        parts["pending"] = asked | {"view": _view(view)}
    return parts


def memory_of(parts: Parts) -> Memory:
    rules, record, pending = Rules.parse(parts["rules"]), None, None
    if "start" in parts:
        count = sum(name.startswith("entry ") for name in parts)
        entries = (_read_entry(parts[f"entry {at}"], rules) for at in range(count))
        record = Record.starting_at(_read_position(parts["start"], rules)).extended(entries)
    votes = {
        int(name.removeprefix("votes ")): {parse_card(card): float(weight) for card, weight in part.items()}
        for name, part in parts.items()
        if name.startswith("votes ")
    }
    if asked := parts.get("pending"):
        question = Question(asked["kind"], str(asked["text"]), tuple(asked["places"]))
        pending = Pending(question, _read_view(asked["view"]))
    word = parts["word"]
    misread = tuple((parse_card(each["read"]), _read_card(each["is"])) for each in word["misread"])
    displaced = tuple((int(each["by"]), _read_reading(each["card"])) for each in word["displaced"])
    return Memory(
        rules,
        record,
        Evidence(votes, int(parts["serials"])),
        Overrides(_read_spots(word["empty"]), _read_spots(word["missed"]), misread, displaced),
        pending,
        is_dealing=bool(parts["is_dealing"]),
        may_throw_kings=bool(parts["may_throw_kings"]),
        deals=int(parts["deals"]),
        swaps=tuple((int(one), int(other)) for one, other in parts.get("swaps", ())),
        is_helped=bool(parts.get("helped")),
    )


def difference(parts: Parts, wanted: Parts) -> Parts:
    """What `patched` needs to make `wanted` of `parts`."""
    return {name: wanted.get(name) for name in parts | wanted if parts.get(name) != wanted.get(name)}


def patched(parts: Parts, patch: Parts) -> Parts:
    return {name: part for name, part in (parts | patch).items() if part is not None}


def _card(card: PyramidCard) -> str:
    if isinstance(card, CardReading):
        return f"{card}{_TRUST_MARKS[card.trust]}{card.serial}"
    return "--" if card is None else str(card)


def _read_card(text: str) -> Card | None:
    for trust, mark in _TRUST_MARKS.items():
        card, is_marked, serial = text.partition(mark)
        if is_marked and card:
            return CardReading.of(parse_card(card), int(serial), trust)
    return None if text == "--" else parse_card(text)


def _read_reading(text: str) -> CardReading:
    if not isinstance(card := _read_card(text), CardReading):
        raise ValueError("not a card that was read")
    return card


def _cards(cards: Iterable[PyramidCard]) -> str:
    return " ".join(map(_card, cards))


def _read_pile(text: str) -> tuple[Card | None, ...]:
    return tuple(map(_read_card, text.split()))


def _read_known(text: str) -> tuple[Card, ...]:
    return tuple(filter(None, _read_pile(text)))


def _piles(piles: Mapping[str, Pile]) -> Parts:
    return {name: {"cards": _cards(pile.cards), "counted": pile.counted} for name, pile in piles.items()}


def _read_piles(part: Parts) -> dict[str, Pile]:
    return {name: Pile(_read_pile(pile["cards"]), bool(pile["counted"])) for name, pile in part.items()}


def _spots(spots: Iterable[Spot]) -> list[Any]:
    return [at if isinstance(at, int) else {"pile": at[0], "height": at[1]} for at in sorted(spots, key=str)]


def _read_spots(part: list[Any]) -> frozenset[Spot]:
    return frozenset(at if isinstance(at, int) else (str(at["pile"]), int(at["height"])) for at in part)


def _position(position: Position) -> Parts:
    return {
        "pyramid": _cards(position.pyramid),
        "piles": _piles(position.piles),
        "discards": _cards(position.discards),
        "pass": position.pass_number,
        "pass_known": position.pass_known,
        "fresh": position.fresh,
    }


def _read_position(part: Parts, rules: Rules) -> Position:
    position = Position(
        rules,
        tuple(UNKNOWN if card == str(UNKNOWN) else _read_card(card) for card in part["pyramid"].split()),
        discards=_read_known(part["discards"]),
        pass_number=int(part["pass"]),
        pass_known=bool(part["pass_known"]),
        fresh=bool(part["fresh"]),
        side_piles=(Pile(),) * len(rules.side_piles),
    )
    if len(position.pyramid) != rules.places:
        raise ValueError("the pyramid is not of these rules")
    for name, pile in _read_piles(part["piles"]).items():
        position = position.with_pile(name, pile)
    return position


def _entry(entry: DealEntry) -> Parts:
    if isinstance(entry, StockCount):
        return {"kind": "count", "stock": entry.stock_size, "pass": entry.pass_number}
    if isinstance(entry, TableMove):
        return {
            "kind": entry.move.kind,
            "cards": _cards(entry.move.cards),
            "places": list(entry.move.places),
            "ambiguous": list(entry.move.ambiguous),
            "seen": entry.seen,
            "foul": entry.foul,
        }
    return {
        "kind": "gap",
        "gone": _spots(entry.change.gone),
        "tops": _piles(entry.change.tops),
        "stock": entry.change.stock_size,
        "pass": entry.change.pass_number,
        "may_end_fresh": entry.change.may_end_fresh,
        "outcome": _position(entry.outcome.position),
        "most_in_stock": entry.outcome.most_in_stock,
        "fair": entry.is_fair,
    }


def _read_entry(part: Parts, rules: Rules) -> DealEntry:
    match part:
        case {"kind": "count", "stock": int() | None as size, "pass": int() | None as number}:
            return StockCount(size, number)
        case {"kind": "gap", "stock": int() | None as size, "pass": int() | None as number}:
            gone, tops = _read_spots(part["gone"]), _read_piles(part["tops"])
            change = TableChange(gone, tops, size, number, bool(part["may_end_fresh"]))
            outcome = Standing(_read_position(part["outcome"], rules), int(part["most_in_stock"]))
            return Gap(change, outcome, bool(part["fair"]))
        case {
            "kind": "remove" | "draw" | "redeal" | "show",
            "seen": bool(seen),
            "foul": str() | None as foul,
        }:
            cards = _read_known(part["cards"])
            return TableMove(
                Move(part["kind"], cards, tuple(part["places"]), tuple(part["ambiguous"])), seen, foul
            )
    raise ValueError("not an entry")


def _glimpse(glimpse: Glimpse | None) -> Parts | None:
    return asdict(replace(glimpse, cards=())) | {"cards": _cards(glimpse.cards)} if glimpse else None


def _read_glimpse(part: Parts) -> Glimpse:
    return replace(Glimpse(**part), cards=_read_known(part["cards"]))


def _view(view: TableView) -> Parts:
    piles = {name: list(map(_glimpse, pile)) for name, pile in view.piles.items()}
    flags = {field.name: getattr(view, field.name) for field in fields(view)}
    return flags | {"pyramid": list(map(_glimpse, view.pyramid)), "piles": piles}


def _read_view(part: Parts) -> TableView:
    return replace(
        TableView(**part),
        pyramid=tuple(glimpse and _read_glimpse(glimpse) for glimpse in part["pyramid"]),
        piles={name: tuple(map(_read_glimpse, pile)) for name, pile in part["piles"].items()},
    )


# Format 1 had the same parts, with lists in place of named keys.


def from_format_1(parts: Parts) -> Parts:
    """A memory's parts, or a difference between two."""

    def named(names: str, values: Iterable[Any], **upgrades: Callable[[Any], Any]) -> Parts:
        fields = dict(zip(names.split(), values, strict=True))
        return fields | {name: upgrade(fields[name]) for name, upgrade in upgrades.items()}

    def spots(old: list[Any]) -> list[Any]:
        return [spot if isinstance(spot, int) else named("pile height", spot) for spot in old]

    def piles(old: Parts) -> Parts:
        return {name: named("cards counted", pile) for name, pile in old.items()}

    def position(old: list[Any]) -> Parts:
        return named("pyramid piles discards pass pass_known fresh", old, piles=piles)

    def entry(old: list[Any]) -> Parts:
        if old[0] == "gap":
            names = "kind gone tops stock pass outcome most_in_stock fair"
            return named(names, old, gone=spots, tops=piles, outcome=position) | {"may_end_fresh": True}
        return named("kind stock pass" if old[0] == "count" else "kind cards places ambiguous seen foul", old)

    def glimpses(old: list[Any]) -> list[Any]:
        return [each and named("cards sure rank_sure changed remembered hidden", each) for each in old]

    def view(old: list[Any]) -> Parts:
        fields = named("pyramid piles steady continuous is_photo stock_is_gone", old, pyramid=glimpses)
        return fields | {"piles": {name: glimpses(pile) for name, pile in fields["piles"].items()}}

    def misread(old: list[str]) -> list[Parts]:
        return [named("read is", pair.split()) for pair in old]

    def word(old: list[Any]) -> Parts:
        return named("empty missed misread displaced", [*old, []], empty=spots, missed=spots, misread=misread)

    upgrades: dict[str, Callable[[Any], Any]] = {
        "start": position,
        "entry": entry,
        "votes": dict,
        "pending": lambda old: named("kind text places view", old, view=view),
        "word": word,
    }
    return {
        name: upgrades[kind](part) if part is not None and (kind := name.split()[0]) in upgrades else part
        for name, part in parts.items()
    }
