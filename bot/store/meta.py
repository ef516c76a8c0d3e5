"""Small facts about the installation."""

from sqlite3 import Connection


def get(db: Connection, key: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else None


def put(db: Connection, key: str, value: str) -> None:
    db.execute("REPLACE INTO meta (key, value) VALUES (?, ?)", (key, value))


def remove(db: Connection, key: str) -> None:
    db.execute("DELETE FROM meta WHERE key = ?", (key,))
