-- What is doubted and what was corrected at a real table, and what the live table is following.

-- The preset that the player chose. NULL is the one nearest to the rules.
ALTER TABLE patience_games ADD COLUMN preset TEXT;

-- The follower's JSON. NULL for a game on the screen, and where `start` and `moves` are all that is known.
ALTER TABLE patience_games ADD COLUMN follower TEXT;

CREATE TABLE patience_live_table (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    rules    TEXT NOT NULL,
    preset   TEXT,
    game     INTEGER REFERENCES patience_games ON DELETE SET NULL,
    follower TEXT  -- until the game has a row of its own
);

-- Format 1 took up the last unfinished game of a camera, even one that had been left for another.
INSERT INTO patience_live_table (id, rules, game)
SELECT 1, rules, CASE WHEN is_over OR ended THEN NULL ELSE id END
FROM patience_games WHERE source = 'camera' ORDER BY played_at DESC, id DESC LIMIT 1;
