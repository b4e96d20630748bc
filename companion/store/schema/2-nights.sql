-- A hand that a correction only carries along is not written again. Its row has an empty `event` and empty
-- `books`: the event is that of the row named here, and the books follow from the entry before.
ALTER TABLE night_entries ADD COLUMN same_event_as INTEGER REFERENCES night_entries;

-- What the browser called the tap, so that one which is sent again counts once.
ALTER TABLE night_actions ADD COLUMN request_key TEXT;
