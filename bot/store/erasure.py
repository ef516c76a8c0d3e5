"""Erasing a user, a channel, or what belonged to a server that is gone."""

from collections.abc import Collection
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import structs

from bot.records import Table
from bot.store import encounters, history
from rules import codec
from rules.erasure import anonymous, erased_event, erased_line, erased_state
from rules.events import GmNamed

KEPT_FOR_DAYS = 30
_OWNED_BY_USERS = ("characters", "drafts", "house_rules")


class Stored(NamedTuple):
    characters: int
    entries: int
    channels: int


def stored_about(db: Connection, user: int) -> Stored:
    return Stored(
        *db.execute(
            """SELECT (SELECT count(*) FROM characters WHERE user = :user),
                      (SELECT count(*) FROM entries
                       WHERE participant IN (SELECT id FROM participants WHERE user = :user)),
                      (SELECT count(*) FROM participants WHERE user = :user)""",
            {"user": user},
        ).fetchone()
    )


def erase_belongings(db: Connection, user: int) -> list[int]:
    """Returns the channels whose history still names the user."""
    for table in _OWNED_BY_USERS:
        db.execute(f"DELETE FROM {table} WHERE user = ?", (user,))
    return [channel for (channel,) in db.execute("SELECT channel FROM participants WHERE user = ?", (user,))]


def erase_from_channel(db: Connection, user: int, channel: int) -> Table | None:
    """Returns the channel's open encounter, if this changed it."""
    row = db.execute("SELECT id FROM participants WHERE user = ? AND channel = ?", (user, channel)).fetchone()
    if row is None:
        return None
    values = {"participant": row[0], "channel": channel}
    theirs: dict[int, list[int]] = {}
    query = "SELECT encounter, id FROM fighters WHERE channel = :channel AND participant = :participant"
    for encounter, fighter in db.execute(query, values).fetchall():
        theirs.setdefault(encounter, []).append(fighter)
    _erase_entries(db, values, user, theirs)
    db.execute(
        "UPDATE encounters SET name = 'Encounter ' || number, key = 'encounter ' || number"
        " WHERE channel = :channel AND opened_by = :participant",
        values,
    )
    db.execute("UPDATE participants SET user = NULL, name = NULL WHERE id = :participant", values)
    changed = None
    for encounter, due in db.execute("SELECT id, due FROM encounters WHERE channel = :channel", values).fetchall():
        table = encounters.table_by_id(db, encounter)
        if table and (encounter in theirs or user in table.ledger.gms + table.ledger.pings):
            table = _erase_from_table(db, table, user, theirs.get(encounter, []), due)
            changed = table if table.is_open else changed
    return changed


def _erase_entries(db: Connection, values: dict[str, int], user: int, theirs: dict[int, list[int]]) -> None:
    """Their own entries, and others' entries that hold their gear or name them as a GM."""
    values = values | {"user": user}
    rows = db.execute(
        """SELECT n, encounter, participant, line, events FROM entries WHERE channel = :channel AND n IN (
               SELECT n FROM entries WHERE participant = :participant
               UNION SELECT m.n FROM fighters f JOIN mentions m ON m.encounter = f.encounter AND m.fighter = f.id
                     WHERE f.channel = :channel AND f.participant = :participant
               UNION SELECT n FROM entries
                     WHERE channel = :channel AND instr(CAST(line AS TEXT), '<@' || :user || '>'))""",
        values,
    ).fetchall()
    for n, encounter, participant, stored_line, stored_events in rows:
        line, events = history.LINE.decode(stored_line), codec.decode_events(stored_events)
        names_them = any(value == f"<@{user}>" for _, value in line.options) and isinstance(events[0], GmNamed)
        whole = participant == values["participant"] or names_them
        fighters = theirs.get(encounter, [])
        erased = tuple(erased_event(event) if whole or event.fighter in fighters else event for event in events)
        if whole or events[0].fighter in fighters:
            line = erased_line(line)
        db.execute(
            "UPDATE entries SET line = ?, events = ? WHERE channel = ? AND n = ?",
            (codec.encode(line), codec.encode(erased), values["channel"], n),
        )


def _erase_from_table(db: Connection, table: Table, user: int, theirs: Collection[int], due: float | None) -> Table:
    ledger = structs.replace(
        table.ledger,
        gms=tuple(each for each in table.ledger.gms if each != user),
        pings=tuple(each for each in table.ledger.pings if each != user),
        revision=table.ledger.revision + 1,
    )
    table = replace(table, ledger=ledger, state=erased_state(table.state, user, theirs))
    encounters.save(db, table, due)
    if theirs:
        encounters.forget_undo(db, table.id)
        history.name_fighters(db, table.channel, table.id, {each: anonymous(each) for each in theirs}, None)
    return table


def erase_channel(db: Connection, channel: int) -> None:
    for table in ("mentions", "fighters", "undo", "messages"):
        db.execute(f"DELETE FROM {table} WHERE encounter IN (SELECT id FROM encounters WHERE channel = ?)", (channel,))
    for table in ("entries", "encounters", "participants"):
        db.execute(f"DELETE FROM {table} WHERE channel = ?", (channel,))
    db.execute("DELETE FROM channels WHERE id = ?", (channel,))


def mark_channel_gone(db: Connection, channel: int, now: float) -> None:
    """Its threads go with it."""
    query = "UPDATE channels SET gone_since = ? WHERE ? IN (id, parent) AND gone_since IS NULL"
    db.execute(query, (now, channel))


def mark_guilds(db: Connection, present: Collection[int], now: float) -> None:
    """Start the clock on every server with data that the bot is not in, and stop it on those that it is in."""
    ids = str(list(present))
    db.execute("DELETE FROM gone_guilds WHERE id IN (SELECT value FROM json_each(?))", (ids,))
    db.execute(
        """INSERT OR IGNORE INTO gone_guilds SELECT guild, ? FROM (
               SELECT guild FROM channels UNION SELECT guild FROM characters UNION SELECT guild FROM house_rules
               UNION SELECT guild FROM drafts)
           WHERE guild NOT IN (SELECT value FROM json_each(?))""",
        (now, ids),
    )


def present_channels(db: Connection) -> list[tuple[int, int]]:
    """Each server, with each of its channels that has history of its own or in a thread."""
    return db.execute("SELECT DISTINCT guild, coalesce(parent, id) FROM channels WHERE gone_since IS NULL").fetchall()


def expired_channels(db: Connection, now: float) -> list[int]:
    """Also drops the characters and house rules of expired servers, whose channels it marks as expired."""
    limit = {"limit": now - KEPT_FOR_DAYS * 86_400}
    expired = "SELECT id FROM gone_guilds WHERE since <= :limit"
    for table in _OWNED_BY_USERS:
        db.execute(f"DELETE FROM {table} WHERE guild IN ({expired})", limit)
    db.execute(f"UPDATE channels SET gone_since = :limit WHERE guild IN ({expired})", limit)
    db.execute("DELETE FROM gone_guilds WHERE since <= :limit", limit)
    return [channel for (channel,) in db.execute("SELECT id FROM channels WHERE gone_since <= :limit", limit)]
