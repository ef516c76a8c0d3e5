-- What an import read and left over, for its Details button: the latest, for each user in each server.
CREATE TABLE import_reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    report BLOB NOT NULL,
    UNIQUE (user, guild)
);
