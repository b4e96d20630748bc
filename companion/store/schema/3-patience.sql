-- A game that was tried again from its review is practice, and is left out of the results.
ALTER TABLE patience_games ADD COLUMN is_retry INTEGER NOT NULL DEFAULT 0;
