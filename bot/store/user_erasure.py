"""Erasing a user from every channel's history and encounters."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, partial
from sqlite3 import Connection
from typing import NamedTuple

from bot.store import encounters, history, traces
from bot.store.erasure import OWNED_BY_USERS
from bot.store.records import Encounter
from rules.events import Event
from rules.frozen import replace
from rules.names import fold
from rules.record import codec
from rules.record.erasure import (
    Marks,
    anonymous,
    erased_event,
    erased_line,
    erased_state,
    leaves_words_on_fighter,
    mention_of,
    sides_named,
    typed_words,
    without_characters_of,
    without_mentions,
    without_repeats,
)
from rules.record.transcript import CommandLine

_MENTIONS = "(instr(CAST(line AS TEXT), :user) OR instr(CAST(events AS TEXT), :user))"
_Entry = tuple[int, CommandLine, tuple[Event, ...]]
_SLICE = 500  # of entries, which takes about as long as a command does


class Stored(NamedTuple):
    characters: int
    squads: int
    entries: int
    channels: int


def stored_about(db: Connection, user: int) -> Stored:
    return Stored(
        *db.execute(
            """SELECT (SELECT count(*) FROM characters WHERE user = :user),
                      (SELECT count(*) FROM squads WHERE user = :user),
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


def mentioned_in(db: Connection, user: int, after: tuple[int, int]) -> tuple[set[int], tuple[int, int] | None]:
    """The channels in which the next slice of all entries mentions a user, and where that slice ends."""
    rows = db.execute(
        f"SELECT channel, n, {_MENTIONS} FROM entries WHERE (channel, n) > (:channel, :n)"
        f" ORDER BY channel, n LIMIT {_SLICE}",
        {"user": user, "channel": after[0], "n": after[1]},
    ).fetchall()
    return {channel for channel, _, found in rows if found}, rows[-1][:2] if len(rows) == _SLICE else None


def erase_user(db: Connection, user: int, mentioning: Collection[int]) -> list[tuple[Encounter, Encounter]]:
    """Also from the channels that only mention them. Returns each open encounter that changed, before and after."""
    changes, changed = db.total_changes, []
    for channel in {*erase_belongings(db, user), *mentioning}:
        before, after = encounters.open_in(db, channel), _erase_from_channel(db, user, channel)
        if before and after:
            changed.append((before, after))
    if db.total_changes > changes:
        traces.expect(db)
    return changed


def erase_belongings(db: Connection, user: int) -> list[int]:
    """Returns the channels whose history still names the user."""
    for name in OWNED_BY_USERS:
        db.execute(f"DELETE FROM {name} WHERE user = ?", (user,))
    return _channels_of(db, user)


def _erase_from_channel(db: Connection, user: int, channel: int) -> Encounter | None:
    """Returns the channel's open encounter, if this changed it."""
    row = db.execute("SELECT id FROM participants WHERE user = ? AND channel = ?", (user, channel)).fetchone()
    values = {"participant": row[0] if row else 0, "channel": channel, "user": user}
    marked: defaultdict[int, Marks] = defaultdict(Marks)
    _erase_names(db, values, marked)
    _erase_own_entries(db, values, marked)
    if row:
        _erase_party_members(db, values)
    for encounter_id, marks in marked.items():
        _erase_repeats(db, channel, encounter_id, marks)
    _erase_mentions(db, values, marked)
    db.execute(
        "UPDATE encounters SET name = 'Encounter ' || number, key = 'encounter ' || number"
        " WHERE channel = :channel AND (opened_by = :participant OR instr(name, :user))",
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


def _erase_names(db: Connection, values: Mapping[str, int], marked: defaultdict[int, Marks]) -> None:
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
        _rename(db, encounter, fighter, name if since else None)


def _erase_own_entries(db: Connection, values: Mapping[str, int], marked: defaultdict[int, Marks]) -> None:
    """Also those that name them as a GM."""
    columns = "SELECT n, encounter, line, events FROM entries"
    rows = db.execute(
        f"""{columns} WHERE participant = :participant UNION ALL
            {columns} WHERE channel = :channel AND ruling
            AND CAST(line AS TEXT) LIKE '["encounter gm",%"<@' || :user || '>"%'""",
        values,
    ).fetchall()
    first_namers = cache(partial(_first_namers, db, values["channel"]))
    for n, encounter, stored_line, stored_events in rows:
        line, events = history.LINE.decode(stored_line), codec.decode_events(stored_events)
        for event in filter(leaves_words_on_fighter, events):
            marked[encounter].equipped.add(event.fighter)
        if words := typed_words(line, events):
            marked[encounter].words |= words
        for side in sides_named(events):
            if first_namers(encounter).get(side) == values["participant"]:
                marked[encounter].sides.add(side)
        _rewrite(db, values["channel"], n, erased_line(line), map(erased_event, events))
    db.execute("UPDATE entries SET user_name = NULL WHERE participant = :participant", values)


def _erase_party_members(db: Connection, values: Mapping[str, int]) -> None:
    """Their characters' names, from the entries in which a GM healed or rested them."""
    for n, line, events in _entries(db, """ruling AND CAST(line AS TEXT) LIKE '["party %' """, values):
        if (erased := without_characters_of(values["participant"], events)) != events:
            _rewrite(db, values["channel"], n, erased_line(line), erased)


def _first_namers(db: Connection, channel: int, encounter: int) -> dict[str, int]:
    """Each side of an encounter, with the participant who made its name up."""
    rows = db.execute(
        """SELECT participant, events FROM entries WHERE channel = ? AND encounter = ? AND undone_by IS NULL
           AND (instr(CAST(events AS TEXT), '"Joined"') OR instr(CAST(events AS TEXT), '"SideChanged"'))
           ORDER BY n DESC""",
        (channel, encounter),
    )
    return {side: participant for participant, events in rows for side in sides_named(codec.decode_events(events))}


def _erase_repeats(db: Connection, channel: int, encounter: int, marked: Marks) -> None:
    """Others' entries repeat the names of these fighters' gear, and what the user typed."""
    test = "n IN (SELECT n FROM mentions WHERE encounter = :of AND fighter IN (SELECT value FROM json_each(:ids)))"
    fighters = str([*marked.brought, *marked.equipped, *dict(marked.words)])
    for n, line, events in _entries(db, test, {"channel": channel, "of": encounter, "ids": fighters}):
        if (erased := without_repeats(line, events, marked)) != (line, events):
            _rewrite(db, channel, n, *erased)


def _erase_mentions(db: Connection, values: Mapping[str, int], marked: defaultdict[int, Marks]) -> None:
    """Of the user's id, in what others typed."""
    user, channel = values["user"], values["channel"]
    for n, line, events in _entries(db, _MENTIONS, values):
        _rewrite(db, channel, n, *without_mentions((line, events), user))
    query = "SELECT encounter, id, name FROM fighters WHERE channel = :channel AND instr(name, :user)"
    for encounter, fighter, name in db.execute(query, values).fetchall():
        if mention_of(user).search(name):
            _rename(db, encounter, fighter, name)
    for (encounter,) in db.execute(
        """SELECT id FROM encounters e WHERE channel = :channel AND (instr(CAST(state AS TEXT), :user)
           OR EXISTS (SELECT 1 FROM undo WHERE encounter = e.id AND instr(CAST(undo.state AS TEXT), :user)))""",
        values,
    ).fetchall():
        marked.setdefault(encounter, Marks())


def _rename(db: Connection, encounter: int, fighter: int, only: str | None) -> None:
    """One name of a fighter's, or all of them."""
    db.execute(
        "UPDATE fighters SET name = ?, key = ? WHERE encounter = ? AND id = ? AND name = coalesce(?, name)",
        (anonymous(fighter), fold(anonymous(fighter)), encounter, fighter, only),
    )


def _entries(db: Connection, test: str, values: Mapping[str, int | str]) -> Iterator[_Entry]:
    rows = db.execute(f"SELECT n, line, events FROM entries WHERE channel = :channel AND {test}", values).fetchall()
    return ((n, history.LINE.decode(line), codec.decode_events(events)) for n, line, events in rows)


def _rewrite(db: Connection, channel: int, n: int, line: CommandLine, events: Iterable[Event]) -> None:
    db.execute(
        "UPDATE entries SET line = ?, events = ?, version = ? WHERE channel = ? AND n = ?",
        (codec.encode(line), codec.encode(tuple(events)), codec.VERSION, channel, n),
    )


def _erase_from_encounter(
    db: Connection, encounter: Encounter, user: int, marked: Marks | None, due: float | None
) -> Encounter:
    tracking = replace(
        encounter.tracking,
        gms=tuple(each for each in encounter.tracking.gms if each != user),
        pings=tuple(each for each in encounter.tracking.pings if each != user),
        revision=encounter.tracking.revision + 1,
    )
    state = encounter.state
    if marked is not None:
        state = erased_state(state, user, marked)
        encounters.forget_undo(db, encounter.id)
    encounter = replace(encounter, tracking=tracking, state=state)
    encounters.save(db, encounter, due)
    return encounter
