"""What an erasure leaves in the file's bytes: old pages in the write-ahead log, and stale copies in free space.

That there are such traces is stored with the erasure itself, so a restart does not forget them.
"""

from sqlite3 import Connection

from bot.store import meta

_KEY = "traces"
_WAIT_FOR_READERS_MS = 50  # enough for the bot's own reader, and too short to hold up a table


def expect(db: Connection) -> None:
    meta.put(db, _KEY, "pages")


def remove(db: Connection) -> bool:
    """Call this outside a transaction. False if another program's read still needs the old pages."""
    left = meta.get(db, _KEY)
    # The log comes first: while it cannot be emptied, a rebuild would only copy the whole file into it.
    if left == "pages" and empty_log(db):
        db.execute("VACUUM")
        meta.put(db, _KEY, left := "log")
    if left == "log" and empty_log(db):
        meta.remove(db, _KEY)
        return True
    return left is None


def empty_log(db: Connection) -> bool:
    [(usual,)] = db.execute("PRAGMA busy_timeout")
    db.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
    try:
        [(busy, _, _)] = db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        db.execute(f"PRAGMA busy_timeout = {usual}")
    return not busy
