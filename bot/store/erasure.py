"""Erasing a user, a channel, or what belonged to a server that is gone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from sqlite3 import Connection
from typing import NamedTuple

from bot.store import encounters, history, traces
from bot.store.records import Encounter
from rules import frozen
from rules.events import Acted, Event
from rules.names import fold
from rules.record import codec
from rules.record.erasure import anonymous, erased_event, erased_line, erased_state, labels_in, leaves_words_on_fighter
from rules.record.transcript import Line

KEPT_FOR_DAYS = 30
_KEPT_FOR_SECONDS = KEPT_FOR_DAYS * 86_400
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


def sole_gm_of(db: Connection, user: int) -> list[Encounter]:
    """The open encounters that would be left without a GM."""
    found = (encounters.readable_in(db, channel) for channel in _channels_of(db, user))
    return [encounter for encounter in found if encounter and encounter.tracking.gms == (user,)]


def _channels_of(db: Connection, user: int) -> list[int]:
    return [channel for (channel,) in db.execute("SELECT channel FROM participants WHERE user = ?", (user,))]


def erase_user(db: Connection, user: int) -> list[tuple[Encounter, Encounter]]:
    """Returns each open encounter that this changed, before and after."""
    changes, changed = db.total_changes, []
    for channel in erase_belongings(db, user):
        before, after = encounters.open_in(db, channel), erase_from_channel(db, user, channel)
        if before and after:
            changed.append((before, after))
    if db.total_changes > changes:
        traces.expect(db)
    return changed


def erase_belongings(db: Connection, user: int) -> list[int]:
    """Returns the channels whose history still names the user."""
    for name in _OWNED_BY_USERS:
        db.execute(f"DELETE FROM {name} WHERE user = ?", (user,))
    return _channels_of(db, user)


@dataclass
class _Marked:
    """The fighters of one encounter that bear a user's words."""

    brought: set[int] = field(default_factory=set)
    equipped: set[int] = field(default_factory=set)
    names: set[tuple[int, str]] = field(default_factory=set)  # that the user gave to others' fighters
    labels: set[str] = field(default_factory=set)  # the sides and notes that they typed

    def __contains__(self, fighter: int) -> bool:
        return fighter in self.brought or fighter in self.equipped


def erase_from_channel(db: Connection, user: int, channel: int) -> Encounter | None:
    """Returns the channel's open encounter, if this changed it."""
    row = db.execute("SELECT id FROM participants WHERE user = ? AND channel = ?", (user, channel)).fetchone()
    if row is None:
        return None
    values = {"participant": row[0], "channel": channel, "user": user}
    marked: defaultdict[int, _Marked] = defaultdict(_Marked)
    _erase_names(db, values, marked)
    _erase_own_entries(db, values, marked)
    for encounter_id, fighters in marked.items():
        _erase_mentions(db, channel, encounter_id, fighters)
    db.execute(
        "UPDATE encounters SET name = 'Encounter ' || number, key = 'encounter ' || number"
        " WHERE channel = :channel AND opened_by = :participant",
        values,
    )
    db.execute("UPDATE entries SET undone_by_name = NULL WHERE channel = :channel AND undone_by = :participant", values)
    db.execute("UPDATE participants SET user = NULL, name = NULL WHERE id = :participant", values)
    changed = None
    for encounter_id, due in db.execute("SELECT id, due FROM encounters WHERE channel = :channel", values).fetchall():
        encounter = encounters.by_id(db, encounter_id)
        if encounter and (encounter_id in marked or user in encounter.tracking.gms + encounter.tracking.pings):
            erased = _erase_from_encounter(db, encounter, user, marked.get(encounter_id), due)
            changed = erased if erased.is_open else changed
    return changed


def _erase_names(db: Connection, values: Mapping[str, int], marked: defaultdict[int, _Marked]) -> None:
    """Every name of the fighters that they brought, and those that they gave to others."""
    rows = db.execute(
        """SELECT given.encounter, given.id, given.since, given.name FROM fighters given
           JOIN fighters first ON (first.encounter, first.id, first.since) = (given.encounter, given.id, 0)
           WHERE given.channel = :channel AND given.participant = :participant
           AND (given.since = 0 OR given.name != first.name)""",
        values,
    ).fetchall()
    for encounter, fighter, since, name in rows:
        if since:
            marked[encounter].names.add((fighter, name))
        else:
            marked[encounter].brought.add(fighter)
        db.execute(
            "UPDATE fighters SET name = ?, key = ? WHERE encounter = ? AND id = ? AND (? = 0 OR name = ?)",
            (anonymous(fighter), fold(anonymous(fighter)), encounter, fighter, since, name),
        )


def _erase_own_entries(db: Connection, values: Mapping[str, int], marked: defaultdict[int, _Marked]) -> None:
    """Also those that name them as a GM."""
    columns = "SELECT n, encounter, line, events FROM entries"
    rows = db.execute(
        f"""{columns} WHERE participant = :participant UNION ALL
            {columns} WHERE channel = :channel AND ruling
            AND CAST(line AS TEXT) LIKE '["encounter gm",%"<@' || :user || '>"%'""",
        values,
    ).fetchall()
    for n, encounter, line, stored_events in rows:
        events = codec.decode_events(stored_events)
        for event in filter(leaves_words_on_fighter, events):
            marked[encounter].equipped.add(event.fighter)
        if labels := labels_in(events):
            marked[encounter].labels |= labels
        _rewrite(db, values["channel"], n, erased_line(history.LINE.decode(line)), map(erased_event, events))
    db.execute("UPDATE entries SET user_name = NULL WHERE participant = :participant", values)


def _erase_mentions(db: Connection, channel: int, encounter: int, marked: _Marked) -> None:
    """Others' entries repeat the names of these fighters' gear."""
    rows = db.execute(
        """SELECT n, line, events FROM entries WHERE channel = ? AND n IN (
               SELECT n FROM mentions WHERE encounter = ? AND fighter IN (SELECT value FROM json_each(?)))""",
        (channel, encounter, str([*marked.brought, *marked.equipped])),
    ).fetchall()
    for n, stored_line, stored_events in rows:
        line, events = history.LINE.decode(stored_line), codec.decode_events(stored_events)
        # What a player says of their own fighter is theirs, whoever has edited that fighter.
        erased = tuple(
            erased_event(event) if event.fighter in (marked.brought if isinstance(event, Acted) else marked) else event
            for event in events
        )
        names_them = line.names_a_group or any(isinstance(value, int) and value in marked for _, value in line.options)
        if names_them or erased != events:
            left_words = any(leaves_words_on_fighter(event) and event.fighter in marked for event in events)
            _rewrite(db, channel, n, erased_line(line) if names_them or left_words else line, erased)


def _rewrite(db: Connection, channel: int, n: int, line: Line, events: Iterable[Event]) -> None:
    db.execute(
        "UPDATE entries SET line = ?, events = ?, version = ? WHERE channel = ? AND n = ?",
        (codec.encode(line), codec.encode(tuple(events)), codec.VERSION, channel, n),
    )


def _erase_from_encounter(
    db: Connection, encounter: Encounter, user: int, marked: _Marked | None, due: float | None
) -> Encounter:
    tracking = frozen.replace(
        encounter.tracking,
        gms=tuple(each for each in encounter.tracking.gms if each != user),
        pings=tuple(each for each in encounter.tracking.pings if each != user),
        revision=encounter.tracking.revision + 1,
    )
    state = encounter.state
    if marked is not None:
        borne = encounter.names | {gone.id: gone.name for gone in state.departed}
        named = [fighter for fighter, name in marked.names if borne.get(fighter) == name]
        state = erased_state(state, user, marked.brought, marked.equipped, named, marked.labels)
        encounters.forget_undo(db, encounter.id)
    encounter = replace(encounter, tracking=tracking, state=state)
    encounters.save(db, encounter, due)
    return encounter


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
               UNION SELECT guild FROM drafts)
           WHERE guild NOT IN (SELECT value FROM json_each(?))""",
        (now, ids),
    )


def present_channels(db: Connection) -> list[tuple[int, int]]:
    """Each server, with each of its channels that has history of its own or in a thread."""
    return db.execute("SELECT DISTINCT guild, coalesce(parent, id) FROM channels WHERE gone_since IS NULL").fetchall()


def expired_channels(db: Connection, now: float) -> list[int]:
    """Also drops the characters and house rules of expired servers, whose channels it marks as expired."""
    limit = {"limit": now - _KEPT_FOR_SECONDS}
    expired = "SELECT id FROM gone_guilds WHERE since <= :limit"
    for name in _OWNED_BY_USERS:
        if db.execute(f"DELETE FROM {name} WHERE guild IN ({expired})", limit).rowcount:
            traces.expect(db)
    db.execute(f"UPDATE channels SET gone_since = :limit WHERE guild IN ({expired})", limit)
    db.execute("DELETE FROM gone_guilds WHERE since <= :limit", limit)
    return [channel for (channel,) in db.execute("SELECT id FROM channels WHERE gone_since <= :limit", limit)]
