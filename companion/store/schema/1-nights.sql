-- Poker nights. docs/storage.md describes the JSON in these tables.

CREATE TABLE nights (
    id         INTEGER PRIMARY KEY,
    uid        TEXT NOT NULL UNIQUE,  -- travels with an export, so that a night is never imported twice
    started_at TEXT NOT NULL,
    settings   TEXT NOT NULL,
    discarded  INTEGER NOT NULL DEFAULT 0
);

-- Whatever changed the books (a hand with its payouts, a rebuy...), and the books after it.
-- A correction branches off from an earlier entry; the entries that it replaces stay.
CREATE TABLE night_entries (
    id       INTEGER PRIMARY KEY,
    previous INTEGER REFERENCES night_entries,
    event    TEXT NOT NULL,
    books    TEXT NOT NULL
);

-- Every tap, undos and corrections included, and where it left the night. The last row is the present.
CREATE TABLE night_actions (
    night    INTEGER NOT NULL REFERENCES nights,
    number   INTEGER NOT NULL,
    at       TEXT NOT NULL,
    summary  TEXT NOT NULL,
    entry    INTEGER NOT NULL REFERENCES night_entries,
    progress TEXT NOT NULL,  -- the bets of the hand being played, or the payments of a finished night
    undoable INTEGER,        -- the number of the action that Undo would now take back
    PRIMARY KEY (night, number)
) WITHOUT ROWID;

CREATE TRIGGER night_actions_are_never_changed BEFORE UPDATE ON night_actions
BEGIN SELECT raise(ABORT, 'night_actions is append-only'); END;

CREATE TRIGGER night_actions_are_never_deleted BEFORE DELETE ON night_actions
BEGIN SELECT raise(ABORT, 'night_actions is append-only'); END;

CREATE TRIGGER night_entries_are_never_changed BEFORE UPDATE ON night_entries
BEGIN SELECT raise(ABORT, 'night_entries is append-only'); END;

CREATE TRIGGER night_entries_are_never_deleted BEFORE DELETE ON night_entries
BEGIN SELECT raise(ABORT, 'night_entries is append-only'); END;
