-- A fighter gets a row for each name, so that a rename leaves earlier entries alone. `since` is the first entry
-- that uses the name, and `participant` is who gave it. The row with `since` 0 is that of whoever brought them.
CREATE TABLE fighter_names (
    encounter INTEGER NOT NULL,
    id INTEGER NOT NULL,
    since INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    participant INTEGER,
    PRIMARY KEY (encounter, id, since)
) WITHOUT ROWID;
INSERT INTO fighter_names (encounter, id, since, channel, name, key, participant)
    SELECT encounter, id, 0, channel, name, key, participant FROM fighters;
DROP TABLE fighters;
ALTER TABLE fighter_names RENAME TO fighters;
CREATE INDEX fighters_by_name ON fighters (channel, key, encounter);

-- Likewise for members' display names. Where these are NULL, the name is that of the participant.
ALTER TABLE entries ADD COLUMN user_name TEXT;
ALTER TABLE entries ADD COLUMN undone_by_name TEXT;

-- 1 for a ruling, and 2 for one that is so only by an option which is secret while its encounter is open.
ALTER TABLE entries ADD COLUMN ruling INTEGER NOT NULL DEFAULT 0;
CREATE INDEX rulings_in_order ON entries (channel, n) WHERE ruling;

-- The messages that show an entry, for as long as it can be undone.
CREATE TABLE cards (
    encounter INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    message INTEGER NOT NULL,
    PRIMARY KEY (encounter, entry, message)
) WITHOUT ROWID;
