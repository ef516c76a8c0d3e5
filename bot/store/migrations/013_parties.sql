-- A row for each GM, `user`, in whose party a character is.
CREATE TABLE parties (
    user INTEGER NOT NULL,
    guild INTEGER NOT NULL,
    character INTEGER NOT NULL,
    PRIMARY KEY (user, guild, character)
) WITHOUT ROWID;
CREATE INDEX parties_by_character ON parties (character);
CREATE TRIGGER leave_the_party AFTER DELETE ON characters BEGIN
    DELETE FROM parties WHERE character = old.id;
END;

-- The steps of healing that a rest began, by location or track.
ALTER TABLE characters ADD COLUMN unfinished BLOB NOT NULL DEFAULT '{}';
