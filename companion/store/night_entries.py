"""A night's ledger in the database: a chain of entries, each of which names the one before it."""

import json
import sqlite3
from collections.abc import Sequence

from companion.night.ledger import Entry
from pyramid_core import poker

# The ids of a chain, from its last entry backwards. The parameters are that entry, and how many (-1 for all).
_CHAIN = """
    WITH RECURSIVE chain(id) AS (
        SELECT ?
        UNION ALL
        SELECT previous FROM night_entries JOIN chain USING (id) WHERE previous IS NOT NULL
        LIMIT ?
    )
"""
_LEDGER = f"""{_CHAIN}
    SELECT told.id AS event_id, told.event, own.books FROM night_entries AS own
    JOIN night_entries AS told ON told.id = coalesce(own.same_event_as, own.id)
    WHERE own.id IN chain ORDER BY own.id
"""


def rows_up_to(sql: sqlite3.Connection, last_id: int) -> list[sqlite3.Row]:
    return sql.execute(_LEDGER, [last_id, -1]).fetchall()


def decoded(rows: Sequence[sqlite3.Row], up_to_hand: int | None = None) -> list[Entry]:
    entries: list[Entry] = []
    for row in rows:
        table = poker.Table.from_json(json.loads(row["books"])) if row["books"] else entries[-1].table
        entry = Entry.from_json(json.loads(row["event"]), table, row["event_id"])
        entries.append(entry if row["books"] else entry.restated(table))
        if entries[-1].table.hands_played == up_to_hand:
            break
    return entries


def append(sql: sqlite3.Connection, last_id: int | None, replaces: int, entries: Sequence[Entry]) -> int:
    """Adds `entries` to a chain, in place of its last `replaces`, and gives the id of its new end."""
    kept = sql.execute(f"{_CHAIN} SELECT id FROM chain", [last_id, replaces + 1]).fetchall()[replaces:]
    entry_id: int | None = kept[0]["id"] if kept else None
    for place, entry in enumerate(entries, 1):
        # The last is written whole, since the present is read from it alone.
        if entry.result and entry.event_id and place < len(entries):
            columns: list[object] = ["", "", entry.event_id]
        else:
            columns = [compact(entry.event_json()), compact(entry.table.to_json()), None]
        entry_id = sql.execute(
            "INSERT INTO night_entries (previous, event, books, same_event_as) VALUES (?, ?, ?, ?)",
            [entry_id, *columns],
        ).lastrowid
    assert entry_id is not None
    return entry_id


def compact(fields: object) -> str:
    return json.dumps(fields, separators=(",", ":"), ensure_ascii=False)
