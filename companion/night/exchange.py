"""A night as a JSON file, and back. An import checks that the chips add up, and rules on nothing again."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from companion.night import settling
from companion.night.ledger import Entry, played
from companion.night.settling import Payment
from companion.night.state import Change, Night, Settings
from pyramid_core import InputError, poker
from pyramid_core.errors import quoted
from pyramid_core.poker.money import whole_chips
from pyramid_core.text import decode

FORMAT = "pyramid-cards poker night"
VERSION = 1
MAX_BYTES = 16 * 2**20  # some 5,000 hands with every bet
MAX_SENTENCE = 2000
MAX_PAYMENTS = 200
NOT_A_NIGHT = "That file is not a poker night that pyramid-cards exported as JSON"


class Imported(NamedTuple):
    uid: str
    started_at: datetime
    settings: Settings
    change: Change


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
    if version != VERSION:
        raise InputError(f"That night cannot be imported: its version is {quoted(version)}, not {VERSION}.")
    try:
        return _read(fields)
    except InputError as error:
        raise InputError(f"That night cannot be imported: {error}.") from error
    except KeyError as error:
        raise InputError(f"That night cannot be imported: {error} is missing from it.") from error
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise InputError("That night cannot be imported: part of it is not as it was exported.") from error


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
    return Imported(fields["id"], started_at, settings, Change("Imported.", ledger, 0, playing, payments))


def _checked(entry: Entry) -> Entry:
    """Makes sure of everything in an entry that a page will show. `restated` makes sure of its chips."""
    result = entry.result
    _check_sentences([entry.summary])
    if result is None:
        after = played(entry.table, entry.actions) if entry.kind not in ("void", "end") else entry.table
        if not entry.actions or after.hand or after.hands_played != entry.table.hands_played:
            raise InputError("a hand has no result")
        return entry
    for names in (result.lines, result.folded, *result.winners.values()):
        _check_sentences(names)
    _check_sentences(list(result.winners))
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


def _payments(rows: Sequence[Mapping[str, Any]], table: poker.Table) -> list[Payment]:
    if len(rows) > MAX_PAYMENTS:
        raise ValueError
    payments = [
        Payment(
            row["payer"], row["payee"], whole_chips(row["chips"], "a payment", least=1), row["made"] is True
        )
        for row in rows
    ]
    if any(payment.payer not in table.stacks or payment.payee not in table.stacks for payment in payments):
        raise InputError("a payment names somebody who did not play")
    return payments
