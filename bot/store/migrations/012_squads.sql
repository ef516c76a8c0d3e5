-- Groups of NPCs that a GM has saved. AUTOINCREMENT, because buttons carry these ids.
CREATE TABLE squads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    game TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    members BLOB NOT NULL,
    UNIQUE (user, guild, game, key)
);
