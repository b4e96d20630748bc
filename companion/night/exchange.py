"""A night as a JSON file, and back. An import checks that the chips add up, and rules on nothing again."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, NamedTuple

from companion.night import settling
from companion.night.ledger import Entry, played, steps_of
from companion.night.settling import PlannedPayment
from companion.night.state import Night, NightChange, Settings
from pyramid_core import InputError, poker
from pyramid_core.errors import quoted
from pyramid_core.phrases import listed
from pyramid_core.poker.actions import Count, Rename
from pyramid_core.poker.money import whole_chips
from pyramid_core.text import decode

FORMAT = "pyramid-cards poker night"
VERSION = 3
MAX_BYTES = 16 * 2**20  # some 5,000 hands with every bet
MAX_SENTENCE = 2000
MAX_PAYMENTS = 200
NOT_A_NIGHT = "That file is not a poker night that pyramid-cards exported as JSON"


class Imported(NamedTuple):
    uid: str
    started_at: datetime
    settings: Settings
    change: NightChange


def to_json(night: Night, ledger: Sequence[Entry]) -> bytes:
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "id": night.uid,
        "started_at": night.started_at.isoformat(),
        "scoring": night.settings.scoring,
        "buy_in": night.settings.buy_in,
        "nets": night.table.nets,
        "payments": [payment._asdict() for payment in night.payments],
        "opening": ledger[0].table.to_json(),
        "ledger": [entry.event_json() for entry in ledger[1:]],
        "playing": [action.to_json() for action in night.playing],
    }
    return json.dumps(fields, ensure_ascii=False).encode()


def from_json(content: bytes) -> Imported:
    fields = _parsed(content)
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(f"{NOT_A_NIGHT}.")
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError("That night was exported by a newer version of pyramid-cards. Upgrade to import it.")
    if version not in range(1, VERSION + 1):
        raise InputError(
            f"That night cannot be imported: its version is {quoted(version)}, not 1 to {VERSION}."
        )
    try:
        return _read(fields)
    except InputError as error:
        raise InputError(f"That night cannot be imported: {error}.") from error
    except KeyError as error:
        raise InputError(f"That night cannot be imported: {error} is missing from it.") from error
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise InputError("That night cannot be imported: part of it is not as it was exported.") from error


def replacing(night: Night, ledger: Sequence[Entry], imported: NightChange) -> NightChange | None:
    """What makes a night into a file's copy of it, saying what that takes back. None if they are alike."""
    pairs = zip(ledger, imported.entries, strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    lost, gained = ledger[shared:], imported.entries[shared:]
    is_same_hand = tuple(imported.playing) == night.playing
    if not lost and not gained and is_same_hand and tuple(imported.payments) == night.payments:
        return None
    carried_on = gained[0].actions if gained else tuple(imported.playing)
    ticks = {payment for payment in night.payments if payment.made} - set(imported.payments)
    losses = {
        _counted(sum(entry.result is not None for entry in lost), "hand", "hands"),
        _counted(sum(entry.result is None for entry in lost), "other entry", "other entries"),
        "the betting of the hand being played" * (carried_on[: len(night.playing)] != night.playing),
        _counted(len(ticks), "ticked payment", "ticked payments"),
    } - {""}
    if losses:
        kind = "a different" if gained else "an older"
        summary = f"Imported {kind} copy, which takes back {listed(sorted(losses))}."
    else:
        summary = "Imported a newer copy, which takes nothing back."
    # The last entry in common leads the new branch, so that a branch is never empty.
    branch = [*ledger[shared - 1 : shared], *gained] if shared else list(gained)
    return NightChange(summary, branch, len(lost) + bool(shared), imported.playing, imported.payments)


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}" if count else ""


def _parsed(content: bytes) -> object:
    """The file's JSON, whatever an editor or another program has done to its encoding and its numbers."""
    if len(content) > MAX_BYTES:
        raise InputError(f"That file is over {MAX_BYTES >> 20} MB, which is more than a night can take.")
    if not content.strip():
        raise InputError("That file is empty.")
    try:
        fields = json.loads(unicodedata.normalize("NFC", decode(content)), parse_float=_whole_if_it_is)
        json.dumps(fields, ensure_ascii=False).encode()  # JSON can spell half a character; SQLite cannot
        return fields
    except json.JSONDecodeError as error:
        raise InputError(
            f"{NOT_A_NIGHT}, or it has been cut off or altered at line {error.lineno}, column {error.colno}."
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{NOT_A_NIGHT}.") from None


def _whole_if_it_is(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _read(fields: Mapping[str, Any]) -> Imported:
    started_at = datetime.fromisoformat(fields["started_at"]).astimezone(UTC)
    if not re.fullmatch("[0-9a-f]{32}", fields["id"]) or not 2000 <= started_at.year < 3000:
        raise ValueError
    ledger = [Entry.opening(poker.Table.from_json(fields["opening"]))]
    for place, event in enumerate(fields["ledger"], 1):
        try:
            ledger.append(_checked(Entry.from_json(event, ledger[-1].table)).restated(ledger[-1].table))
        except InputError as error:
            raise InputError(f"in entry {place}, {error}") from error
    table = ledger[-1].table
    playing = [poker.Action.from_json(action) for action in fields["playing"]]
    _refuse_all_but_one_open_hand(table, playing)
    payments = settling.plan(table, _payments(fields["payments"], table))
    settings = Settings.of(fields["scoring"], fields["buy_in"])
    return Imported(
        fields["id"], started_at, settings, NightChange("Imported.", ledger, 0, playing, payments)
    )


def _checked(entry: Entry) -> Entry:
    """Makes sure of everything in an entry that a page will show. `restated` makes sure of its chips."""
    counted = None if entry.counted is None else dict(Count(entry.counted).stacks)
    entry, result = replace(entry, steps=steps_of(entry.actions), counted=counted), entry.result
    _check_sentences([entry.summary])
    if result is None:
        after = played(entry.table, entry.actions) if entry.kind not in ("void", "end") else entry.table
        if not entry.actions or after.hand or after.hands_played != entry.table.hands_played:
            raise InputError("a hand has no result")
        if len(entry.actions) > 1 and any(isinstance(action, Rename) for action in entry.actions):
            raise ValueError
        return entry
    for rows in (result.winners, *result.pots.values()):
        for names in (list(rows), *rows.values()):
            _check_sentences(names)
    for names in (result.lines, result.headings, result.folded, list(result.pots)):
        _check_sentences(names)
    if result.paid.keys() != result.payouts.keys():
        raise InputError("a hand's payouts are not for those who paid")
    _check_sentences([*result.pyramids, *result.pyramids.values()])
    for name in result.pyramids:
        result.pyramid_of(name)
    return entry


def _check_sentences(sentences: list[str]) -> None:
    if not isinstance(sentences, list) or any(len(each.encode()) > 4 * MAX_SENTENCE for each in sentences):
        raise ValueError


def _refuse_all_but_one_open_hand(table: poker.Table, playing: Iterable[poker.Action]) -> None:
    for action in playing:
        table = table.apply(action)
        if table.hand is None or table.hand.knows_cards:
            raise InputError("the hand in progress is not one that a scorekeeper could have entered")


def _payments(rows: Sequence[Mapping[str, Any]], table: poker.Table) -> list[PlannedPayment]:
    if len(rows) > MAX_PAYMENTS:
        raise ValueError
    payments = [
        PlannedPayment(
            row["payer"], row["payee"], whole_chips(row["chips"], "a payment", least=1), row["made"] is True
        )
        for row in rows
    ]
    if any(payment.payer not in table.stacks or payment.payee not in table.stacks for payment in payments):
        raise InputError("a payment names somebody who did not play")
    return payments
