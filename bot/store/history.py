"""The append-only history of each channel."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import Raw, json

from bot.store.encounters import require_readable
from bot.store.errors import UNREADABLE, or_else
from bot.store.records import AlreadyApplied, Entry, Names, Origin, Person
from rules.dice import Roll
from rules.errors import Refusal, listing, quote
from rules.events import Event
from rules.frozen import replace
from rules.names import fold, without_hint
from rules.queries.secrecy import PUBLIC
from rules.record import codec
from rules.record.damage import UNREADABLE_LINE, Unreadable
from rules.record.transcript import CommandLine, is_ruling

OUTSIDE_ENCOUNTERS = 0
# A usual entry takes 500 bytes, but a long run of automatic actions can take 10 MB, and twenty times that decoded.
SLICE_BYTES = 128 * 2**10
_EVENTS_ON_A_PAGE = 1000  # more than a page has room to tell of one entry
_SIZE = "e.n, length(e.rolls) + length(e.events)"
_COLUMNS = """
    SELECT e.n, e.encounter, e.time, e.participant, p.user, coalesce(e.user_name, p.name),
           e.undone_by, u.user, coalesce(e.undone_by_name, u.name),
           e.dice_so_far, e.version, e.line, e.rolls, e.events
"""
_PEOPLE = "LEFT JOIN participants p ON p.id = e.participant LEFT JOIN participants u ON u.id = e.undone_by"
LINE, _ROLLS = json.Decoder(CommandLine), json.Decoder(tuple[Roll, ...])


class Filter(NamedTuple):
    channel: int
    encounter: int | None = None
    user: int | None = None
    fighter: str | None = None  # a folded name
    only_rulings: bool = False
    hidden: tuple[int, ...] = ()  # the encounters whose secrets this reader may not learn


class Slot(NamedTuple):
    """Where a command's entry will go."""

    n: int
    participant: int | None


def reserve(db: Connection, origin: Origin) -> Slot:
    last, applied, participant, channel_is_current = db.execute(
        """SELECT (SELECT max(n) FROM entries WHERE channel = :channel),
                  (SELECT 1 FROM entries WHERE interaction = :interaction),
                  (SELECT id FROM participants WHERE user = :user AND channel = :channel),
                  (SELECT gone_since IS NULL FROM channels WHERE id = :channel)""",
        {"channel": origin.channel, "interaction": origin.interaction, "user": origin.user},
    ).fetchone()
    if applied:
        raise AlreadyApplied
    if origin.user is not None:
        if not channel_is_current:
            query = "REPLACE INTO channels (id, guild, parent) VALUES (?, ?, ?)"
            db.execute(query, (origin.channel, origin.guild, origin.parent))
        if participant is None:
            participant = enrol(db, origin.channel, origin.user, origin.name)
    return Slot((last or 0) + 1, participant)


def enrol(db: Connection, channel: int, user: int, name: str | None) -> int:
    rows = db.execute(
        "INSERT INTO participants (channel, user, name) VALUES (?, ?, ?)"
        " ON CONFLICT (user, channel) DO UPDATE SET name = name RETURNING id",
        (channel, user, name),
    ).fetchall()
    participant: int = rows[0][0]
    return participant


def append(db: Connection, origin: Origin, slot: Slot, entry: Entry) -> None:
    who_and_when = (origin.channel, entry.n, entry.encounter, slot.participant, entry.time, origin.interaction)
    body = (codec.encode(entry.line), codec.encode(entry.rolls), codec.encode(entry.events))
    ruling = is_ruling(entry.line, entry.events) and (1 if is_ruling(PUBLIC.line(entry.line), entry.events) else 2)
    db.execute(
        "INSERT INTO entries (channel, n, encounter, participant, time, interaction, user_name, ruling, dice_so_far,"
        " version, line, rolls, events) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*who_and_when, entry.by and entry.by.name, ruling, entry.dice_so_far, codec.VERSION, *body),
    )
    if fighters := {each for event in entry.events for each in (event.fighter, event.other) if each}:
        db.execute(
            "INSERT INTO mentions (encounter, fighter, n) SELECT ?, value, ? FROM json_each(?)",
            (entry.encounter, entry.n, str(list(fighters))),
        )


def name_fighters(
    db: Connection, channel: int, encounter: int, names: Names, participant: int | None, since: int = 0
) -> None:
    """A newcomer's name holds from the start, and any later one from the entry `since`."""
    query = "SELECT name FROM fighters WHERE encounter = ? AND id = ? ORDER BY since DESC LIMIT 1"
    for fighter, name in names.items():
        if (last := db.execute(query, (encounter, fighter)).fetchone()) != (name,):
            db.execute(
                "INSERT INTO fighters (encounter, id, since, channel, name, key, participant)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                (encounter, fighter, since if last else 0, channel, name, fold(name), participant),
            )


def mark_undone(db: Connection, channel: int, n: int, by: int | None, name: str | None = None) -> None:
    query = "UPDATE entries SET undone_by = ?, undone_by_name = ? WHERE channel = ? AND n = ?"
    db.execute(query, (by, name, channel, n))


def entry(db: Connection, channel: int, n: int) -> Entry | None:
    return next(iter(_entries(db, channel, [n])), None)


def last_n(db: Connection, channel: int) -> int:
    n: int = db.execute("SELECT coalesce(max(n), 0) FROM entries WHERE channel = ?", (channel,)).fetchone()[0]
    return n


def page(
    db: Connection, wanted: Filter, cursor: int | None, limit: int, *, forward: bool = False, abridged: bool = False
) -> list[Entry]:
    """Entries beyond `cursor`, nearest first: back in time, or with `forward` on from it. Fewer, if they are large.

    `abridged` leaves a huge entry only its first events, and no dice.
    """
    return _entries(db, wanted.channel, _slice(sizes(db, wanted, cursor, limit, forward=forward)), abridged=abridged)


def walk(db: Connection, wanted: Filter, cursor: int | None, *, forward: bool = False) -> Iterator[Entry]:
    """All the entries beyond `cursor`, in pages that grow, since many a walk ends at once."""
    limit = 2
    while entries := page(db, wanted, cursor, limit, forward=forward):
        yield from entries
        cursor, limit = entries[-1].n, min(2 * limit, 500)


def _slice(sizes: dict[int, int]) -> list[int]:
    """As many of the first entries as `SLICE_BYTES` allows, and at least one."""
    return [*sizes][: sum(total <= SLICE_BYTES for total in accumulate(sizes.values())) or 1]


def sizes(db: Connection, wanted: Filter, cursor: int | None, limit: int, *, forward: bool = False) -> dict[int, int]:
    """The bytes of each entry beyond `cursor`, by its number. SQLite knows them without reading the entries."""
    beyond, order = (">", "ASC") if forward else ("<", "DESC")
    tests = ["e.channel = :channel"]
    index = "entries_in_order"
    if wanted.encounter is not None:
        tests, index = [*tests, "e.encounter IS :encounter"], "entries_by_encounter"
    if wanted.user is not None:
        tests.append("e.participant = (SELECT id FROM participants WHERE user = :user AND channel = :channel)")
        index = index if wanted.encounter is not None else "entries_by_participant"
    if wanted.only_rulings:
        tests.append("e.ruling AND (e.ruling = 1 OR e.encounter NOT IN (SELECT value FROM json_each(:hidden)))")
        index = "rulings_in_order"
    values = wanted._asdict() | {
        "encounter": wanted.encounter or None,
        "hidden": str(list(wanted.hidden)),
        "limit": limit,
    }
    values["cursor"] = cursor if cursor is not None else 0 if forward else 2**62
    where = " AND ".join(tests)
    if wanted.fighter is None:
        query = f"FROM entries e INDEXED BY {index} WHERE {where} AND e.n {beyond} :cursor ORDER BY e.n"
        return dict(db.execute(f"SELECT {_SIZE} {query} {order} LIMIT :limit", values))
    query = (
        f"SELECT {_SIZE} FROM mentions m CROSS JOIN entries e ON e.n = m.n WHERE {where}"
        f" AND m.encounter = :of AND m.fighter = :id AND m.n {beyond} :cursor ORDER BY m.n {order} LIMIT :limit"
    )
    namesakes = db.execute(
        "SELECT DISTINCT encounter, id FROM fighters WHERE channel = :channel AND key = :fighter"
        f" AND (:encounter IS NULL OR encounter = :encounter) ORDER BY encounter {order}",
        values,
    )
    rows: dict[int, int] = {}
    for encounter, fighters in groupby(namesakes, key=lambda row: row[0]):
        for _, fighter in fighters:
            rows.update(db.execute(query, values | {"of": encounter, "id": fighter}))
        if len(rows) >= limit:
            break
    namesakes.close()
    return dict(sorted(rows.items(), reverse=not forward)[:limit])


def _entries(db: Connection, channel: int, numbers: Sequence[int], *, abridged: bool = False) -> list[Entry]:
    rows = db.execute(
        f"{_COLUMNS} FROM json_each(?) CROSS JOIN entries e ON e.channel = ? AND e.n = value {_PEOPLE}",
        (str(list(numbers)), channel),
    ).fetchall()
    entries = []
    names: dict[int, dict[int, str]] = {}
    for n, encounter, time, participant, user, name, undoer, undoer_user, undoer_name, so_far, version, *body in rows:
        require_readable(version)
        line, rolls, events = _body(*body, abridged=abridged)
        entries.append(
            Entry(
                n=n,
                encounter=encounter,
                time=time,
                by=Person(user, name) if participant else None,
                line=line,
                rolls=rolls,
                events=events,
                names=names.setdefault(n, {}),
                dice_so_far=so_far,
                undone_by=Person(undoer_user, undoer_name) if undoer else None,
            )
        )
    query = "SELECT id, since, name FROM fighters WHERE encounter = ? AND id IN (SELECT value FROM json_each(?))"
    for encounter, run in groupby(entries, key=lambda each: each.encounter):
        together = list(run)
        borne = db.execute(f"{query} ORDER BY id, since", (encounter, str(list(_fighters_in(together))))).fetchall()
        for each in together:
            names[each.n].update((fighter, name) for fighter, since, name in borne if since <= each.n)
    return [each if _fighters_in([each]) <= {0, *each.names} else unreadable(each) for each in entries]


def _body(
    line: bytes, rolls: bytes, events: bytes, *, abridged: bool
) -> tuple[CommandLine, tuple[Roll, ...], tuple[Event, ...]]:
    try:
        if abridged and len(rolls) + len(events) > SLICE_BYTES:
            rolls, events = b"[]", json.encode(json.decode(events, type=list[Raw])[:_EVENTS_ON_A_PAGE])
        return LINE.decode(line), _ROLLS.decode(rolls), codec.decode_events(events)
    except UNREADABLE:
        return UNREADABLE_LINE, _seeded(_rolls(rolls)), (Unreadable(),)


def unreadable(entry: Entry) -> Entry:
    return replace(entry, line=UNREADABLE_LINE, rolls=_seeded(entry.rolls), events=(Unreadable(),))


def _seeded(rolls: Iterable[Roll]) -> tuple[Roll, ...]:
    """A damaged entry keeps these, so that an export can still be verified. Any others may be a secret `/roll`."""
    return tuple(roll for roll in rolls if roll.n is not None)


def _rolls(data: bytes) -> tuple[Roll, ...]:
    return or_else(lambda: _ROLLS.decode(data), tuple)


def _fighters_in(entries: Iterable[Entry]) -> set[int]:
    found: set[int] = set()
    for each in entries:
        found.update(fighter for event in each.events for fighter in (event.fighter, event.other))
        found.update(value for _, value in each.line.options if isinstance(value, int))
    return found


class Named(NamedTuple):
    """A name in a channel's history, and one fighter who bore it."""

    key: str
    name: str
    encounter: int
    id: int
    since: int = 0


def fighters_named_like(db: Connection, channel: int, typed: str, limit: int = 25) -> list[Named]:
    key = fold(without_hint(typed))
    query = "SELECT key, name, encounter, id, since FROM fighters WHERE channel = ? AND key"
    rows = db.execute(f"{query} = ? LIMIT 1", (channel, key)).fetchall()
    begins = (channel, key, f"{key}\U0010ffff", limit)
    return [Named(*row) for row in rows or db.execute(f"{query} BETWEEN ? AND ? GROUP BY key LIMIT ?", begins)]


def pick_fighter(db: Connection, channel: int, typed: str) -> Named:
    found = fighters_named_like(db, channel, typed)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(f"{quote(typed)} could be {listing(each.name for each in found)}. Type more of the name.")
    raise Refusal(f"No fighter called {quote(typed)} has fought in this channel.")


def fighter_by_id(db: Connection, channel: int, encounter: int, fighter: int, since: int = 0) -> Named:
    query = "SELECT key, name, encounter, id, since FROM fighters WHERE channel = ? AND encounter = ? AND id = ?"
    if row := db.execute(f"{query} AND since = ?", (channel, encounter, fighter, since)).fetchone():
        return Named(*row)
    raise Refusal("That history has been erased. Use /history show again.")


def rolls_after(db: Connection, channel: int, n: int, limit: int) -> list[tuple[int, int | None, tuple[Roll, ...]]]:
    """Each entry's number, encounter and dice."""
    numbers = _slice(sizes(db, Filter(channel), n, limit, forward=True))
    query = "SELECT n, encounter, rolls FROM entries WHERE channel = ? AND n > ? ORDER BY n LIMIT ?"
    return [(n, encounter, _rolls(rolls)) for n, encounter, rolls in db.execute(query, (channel, n, len(numbers)))]
