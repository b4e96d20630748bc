-- The seats that phones have claimed. `codes` stands for the guests' code under which the claim was made, and
-- `phone` for the phone's cookie. Both are hashes.
CREATE TABLE night_seats (
    night  INTEGER NOT NULL REFERENCES nights,
    codes  TEXT NOT NULL,
    player TEXT NOT NULL,
    phone  TEXT NOT NULL,
    PRIMARY KEY (night, codes, player),
    UNIQUE (night, codes, phone)
) WITHOUT ROWID;

-- Payments that net several nights, in hundredths of the currency. Each tick adds a row.
CREATE TABLE season_plans (
    id          INTEGER PRIMARY KEY,
    payments    TEXT NOT NULL,
    request_key TEXT
);

ALTER TABLE nights ADD COLUMN season_plan INTEGER REFERENCES season_plans;
