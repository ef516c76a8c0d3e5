-- Times are seconds since 1970. `version` is that of the JSON beside it (rules/codec.py).

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE channels (
    id INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    parent INTEGER,
    gone_since REAL
);

CREATE TABLE gone_guilds (id INTEGER PRIMARY KEY, since REAL NOT NULL);

-- History names users only through these rows, which erasure blanks.
CREATE TABLE participants (
    id INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL,
    user INTEGER,
    name TEXT,
    UNIQUE (user, channel)
);

-- AUTOINCREMENT, because buttons carry these ids and must never meet a second row with one.
CREATE TABLE encounters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel INTEGER NOT NULL,
    number INTEGER NOT NULL,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    game TEXT NOT NULL,
    opened_at REAL NOT NULL,
    opened_by INTEGER NOT NULL,
    is_open INTEGER NOT NULL DEFAULT 1,
    seed BLOB NOT NULL,
    due REAL,
    version INTEGER NOT NULL,
    ledger BLOB NOT NULL,
    state BLOB NOT NULL,
    UNIQUE (channel, number)
);
CREATE UNIQUE INDEX one_open_encounter ON encounters (channel) WHERE is_open;
CREATE INDEX encounters_by_name ON encounters (channel, key);

-- The board and cards of an encounter, for as long as they need looking after.
CREATE TABLE messages (encounter INTEGER PRIMARY KEY, posted BLOB NOT NULL);

-- A ring of earlier states: `slot` is `depth` modulo the size of the ring.
CREATE TABLE undo (
    encounter INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    version INTEGER NOT NULL,
    state BLOB NOT NULL,
    PRIMARY KEY (encounter, slot)
);

CREATE TABLE entries (
    channel INTEGER NOT NULL,
    n INTEGER NOT NULL,
    encounter INTEGER,
    participant INTEGER,
    time REAL NOT NULL,
    interaction INTEGER UNIQUE,
    undone_by INTEGER,
    dice_so_far INTEGER,
    version INTEGER NOT NULL,
    line BLOB NOT NULL,
    rolls BLOB NOT NULL,
    events BLOB NOT NULL
);
CREATE UNIQUE INDEX entries_in_order ON entries (channel, n);
CREATE INDEX entries_by_encounter ON entries (channel, encounter, n);
CREATE INDEX entries_by_participant ON entries (participant, n);

-- Entries hold fighters' ids. Their names are here, with who brought them.
CREATE TABLE fighters (
    encounter INTEGER NOT NULL,
    id INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    participant INTEGER,
    PRIMARY KEY (encounter, id)
) WITHOUT ROWID;
CREATE INDEX fighters_by_name ON fighters (channel, key, encounter);

CREATE TABLE mentions (
    encounter INTEGER NOT NULL,
    fighter INTEGER NOT NULL,
    n INTEGER NOT NULL,
    PRIMARY KEY (encounter, fighter, n)
) WITHOUT ROWID;

CREATE TABLE characters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    game TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    sheet BLOB NOT NULL,
    damage BLOB NOT NULL DEFAULT '{}',
    dead INTEGER NOT NULL DEFAULT 0,
    UNIQUE (user, guild, game, key)
);

-- Sheets that wait for their owner to agree to a replacement: the latest, for each user in each server.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    characters BLOB NOT NULL,
    UNIQUE (user, guild)
);

CREATE TABLE house_rules (
    user INTEGER NOT NULL,
    guild INTEGER NOT NULL,
    game TEXT NOT NULL,
    setting TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (user, guild, game, setting)
) WITHOUT ROWID;
