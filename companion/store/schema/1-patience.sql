-- Games of patience. docs/storage.md describes these tables.

-- A set number of Tut's Tomb deals, played for their total.
CREATE TABLE patience_series (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    rules      TEXT NOT NULL,
    deals      INTEGER NOT NULL,
    started_at TEXT NOT NULL
);

-- Ids are never used twice, so a stale screen cannot play into another game.
CREATE TABLE patience_games (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    source    TEXT NOT NULL,               -- table, camera, screen, or score where only that was given
    rules     TEXT NOT NULL,
    start     TEXT,                        -- a position on one line; NULL where only the score was given
    moves     TEXT NOT NULL DEFAULT '[]',  -- a JSON list, such as ["Ks", "draw 7h", "6d+7h"]
    revision  INTEGER NOT NULL DEFAULT 0,
    played_at TEXT NOT NULL,
    score     INTEGER NOT NULL,
    won       INTEGER NOT NULL,
    is_over   INTEGER NOT NULL,            -- by the rules
    ended     INTEGER NOT NULL DEFAULT 0,  -- by the player
    helped    INTEGER NOT NULL DEFAULT 0,  -- on the screen, with a hint or an undo
    deal      INTEGER,                     -- its number, if it is a numbered deal
    series    INTEGER REFERENCES patience_series ON DELETE SET NULL
);

CREATE INDEX patience_games_of_series ON patience_games (series);
