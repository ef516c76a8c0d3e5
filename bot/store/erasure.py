"""Erasing a channel, or what belonged to a server that is gone."""

from collections.abc import Collection
from sqlite3 import Connection

from bot.store import traces

KEPT_FOR_DAYS = 30
_KEPT_FOR_SECONDS = KEPT_FOR_DAYS * 86_400
OWNED_BY_USERS = ("characters", "squads", "parties", "drafts", "import_reports", "house_rules")


def erase_channel(db: Connection, channel: int) -> None:
    for name in ("mentions", "fighters", "undo", "cards", "messages"):
        db.execute(f"DELETE FROM {name} WHERE encounter IN (SELECT id FROM encounters WHERE channel = ?)", (channel,))
    for name in ("entries", "encounters", "participants"):
        db.execute(f"DELETE FROM {name} WHERE channel = ?", (channel,))
    db.execute("DELETE FROM channels WHERE id = ?", (channel,))
    traces.expect(db)


def erase_if_expired(db: Connection, channel: int, now: float) -> bool:
    """It may have been used again since it was listed."""
    query = "SELECT 1 FROM channels WHERE id = ? AND gone_since <= ?"
    if expired := bool(db.execute(query, (channel, now - _KEPT_FOR_SECONDS)).fetchone()):
        erase_channel(db, channel)
    return expired


def mark_in_use(db: Connection, guild: int, channel: int) -> None:
    """Commands can come from a place that the bot cannot see. Its 30 days then count from the last of them."""
    db.execute("DELETE FROM gone_guilds WHERE id = ?", (guild,))
    db.execute("UPDATE channels SET gone_since = NULL WHERE id = ? AND gone_since IS NOT NULL", (channel,))


def mark_channel_gone(db: Connection, channel: int, now: float) -> None:
    """Its threads go with it."""
    query = "UPDATE channels SET gone_since = ? WHERE ? IN (id, parent) AND gone_since IS NULL"
    db.execute(query, (now, channel))


def mark_guilds(db: Connection, present: Collection[int], now: float) -> None:
    """Start the clock on every server with data that the bot is not in, and stop it on those that it is in."""
    ids = str(list(present))
    db.execute("DELETE FROM gone_guilds WHERE id IN (SELECT value FROM json_each(?))", (ids,))
    db.execute(
        """INSERT OR IGNORE INTO gone_guilds (id, since) SELECT guild, ? FROM (
               SELECT guild FROM channels UNION SELECT guild FROM characters UNION SELECT guild FROM house_rules
               UNION SELECT guild FROM drafts UNION SELECT guild FROM squads)
           WHERE guild NOT IN (SELECT value FROM json_each(?))""",
        (now, ids),
    )


def present_channels(db: Connection) -> list[tuple[int, int]]:
    """Each server, with each of its channels that has history of its own or in a thread."""
    return db.execute("SELECT DISTINCT guild, coalesce(parent, id) FROM channels WHERE gone_since IS NULL").fetchall()


def expired_channels(db: Connection, now: float) -> list[int]:
    """Also drops the characters, squads and house rules of expired servers, whose channels it marks as expired."""
    limit = {"limit": now - _KEPT_FOR_SECONDS}
    expired = "SELECT id FROM gone_guilds WHERE since <= :limit"
    for name in OWNED_BY_USERS:
        if db.execute(f"DELETE FROM {name} WHERE guild IN ({expired})", limit).rowcount:
            traces.expect(db)
    db.execute(f"UPDATE channels SET gone_since = :limit WHERE guild IN ({expired})", limit)
    db.execute("DELETE FROM gone_guilds WHERE since <= :limit", limit)
    return [channel for (channel,) in db.execute("SELECT id FROM channels WHERE gone_since <= :limit", limit)]
