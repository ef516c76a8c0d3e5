"""Encounters, their earlier states, and the ids of their messages."""

from collections.abc import Collection, Mapping
from functools import partial
from sqlite3 import Connection
from typing import Any, NamedTuple

from msgspec import json

from bot.store.errors import UNREADABLE, DamagedEncounter, StoreError, or_else
from bot.store.records import Encounter, Origin, Posted, Tracking
from rules.errors import Refusal, listing, quote
from rules.frozen import replace
from rules.games import GAMES
from rules.model import State
from rules.names import fold, without_hint
from rules.record import codec
from rules.terms import among

UNDO_DEPTH = 100
NO_ENCOUNTER = "There is no open encounter in this channel. Start one with /encounter open."
_SELECT = "SELECT id, channel, number, name, seed, ledger, game, version, state, is_open FROM encounters"
_BEYOND_ANY_REVISION = 2**40
_TRACKING, _POSTED = json.Decoder(Tracking), json.Decoder(Posted)


class Listed(NamedTuple):
    id: int
    number: int
    name: str
    opened_at: float


def require_readable(version: int) -> None:
    if version > codec.VERSION:
        raise StoreError(f"it holds data from a newer release (version {version}), so upgrade Haymaker")


def _decoded(row: tuple[Any, ...]) -> Encounter:
    id_, channel, number, name, seed, tracking, game, version, state, _ = row
    require_readable(version)
    return Encounter(id_, channel, number, name, seed, _TRACKING.decode(tracking), codec.decode_state(game, state))


def _encounter(db: Connection, row: tuple[Any, ...]) -> Encounter:
    try:
        return _decoded(row)
    except UNREADABLE:
        id_, *_, is_open = row
        if is_open:
            raise DamagedEncounter(id_) from None
        return salvaged(db, id_)


def as_stored(db: Connection, encounter: int) -> Encounter:
    """With no allowance for damage."""
    return _decoded(db.execute(f"{_SELECT} WHERE id = ?", (encounter,)).fetchone())


def salvaged(db: Connection, encounter: int) -> Encounter:
    """What can be read of a damaged encounter, as a closed one."""
    query = "SELECT channel, number, name, seed, game, state FROM encounters WHERE id = ?"
    channel, number, name, seed, game, data = db.execute(query, (encounter,)).fetchone()
    state = or_else(lambda: codec.decode_state(game, data), lambda: State(game=among(game, GAMES) or next(iter(GAMES))))
    closed = replace(state, phase="closed", actions=(), exchanges=())
    return Encounter(encounter, channel, number, name, seed, tracking_of(db, encounter), closed)


def tracking_of(db: Connection, encounter: int) -> Tracking:
    """If that is damaged, whoever opened the encounter is its GM, and it is taken to have secrets."""

    def rebuilt() -> Tracking:
        opener, dice = db.execute(
            """SELECT (SELECT user FROM participants WHERE id = opened_by),
                      (SELECT max(dice_so_far) FROM entries WHERE channel = e.channel AND encounter = e.id)
               FROM encounters e WHERE id = ?""",
            (encounter,),
        ).fetchone()
        return Tracking(
            gms=(opener,) if opener else (), dice=dice or 0, has_secrets=True, revision=_BEYOND_ANY_REVISION
        )

    row = db.execute("SELECT ledger FROM encounters WHERE id = ?", (encounter,)).fetchone()
    return or_else(lambda: _TRACKING.decode(row[0]), rebuilt) if row else Tracking()


def with_secrets(db: Connection, channel: int) -> dict[int, Tracking]:
    """The channel's encounters that have secrets which are not revealed, by id."""
    ids = db.execute("SELECT id FROM encounters WHERE channel = ?", (channel,)).fetchall()
    return {each: tracking for (each,) in ids if (tracking := tracking_of(db, each)).has_secrets}


def open_id_in(db: Connection, channel: int) -> int | None:
    row = db.execute("SELECT id FROM encounters WHERE channel = ? AND is_open", (channel,)).fetchone()
    return int(row[0]) if row else None


def open_in(db: Connection, channel: int) -> Encounter | None:
    row = db.execute(f"{_SELECT} WHERE channel = ? AND is_open", (channel,)).fetchone()
    return _encounter(db, row) if row else None


def readable_in(db: Connection, channel: int) -> Encounter | None:
    """For what can go on beside a damaged encounter, as if none were open."""
    return or_else(lambda: open_in(db, channel), lambda: None)


def required_in(db: Connection, channel: int) -> Encounter:
    if encounter := open_in(db, channel):
        return encounter
    raise Refusal(NO_ENCOUNTER)


def by_id(db: Connection, encounter: int) -> Encounter | None:
    """None also for one that is open and damaged."""
    row = db.execute(f"{_SELECT} WHERE id = ?", (encounter,)).fetchone()
    return or_else(lambda: _encounter(db, row), lambda: None) if row else None


def latest_in(db: Connection, channel: int) -> Encounter | None:
    row = db.execute(f"{_SELECT} WHERE channel = ? ORDER BY number DESC LIMIT 1", (channel,)).fetchone()
    return _encounter(db, row) if row else None


def named_like(db: Connection, channel: int, typed: str, limit: int = 25) -> list[Listed]:
    """Newest first: the encounter with that number (`#3`), else those of that name, else those that begin so."""
    query = "SELECT id, number, name, opened_at FROM encounters WHERE channel = ? AND {} ORDER BY number DESC LIMIT ?"
    key = fold(typed)
    number = without_hint(key).removeprefix("#")
    tests: list[tuple[str, tuple[int | str, ...]]] = [
        ("key = ?", (key,)),
        ("key BETWEEN ? AND ?", (key, f"{key}\U0010ffff")),
    ]
    if number.isascii() and number.isdigit() and len(number) < 10:
        tests.insert(0 if key.startswith("#") else 1, ("number = ?", (int(number),)))
    for test, values in tests if key else [("1", ())]:
        if rows := db.execute(query.format(test), (channel, *values, limit)).fetchall():
            return [Listed(*row) for row in rows]
    return []


def pick(db: Connection, channel: int, typed: str) -> int:
    found = named_like(db, channel, typed)
    if len(found) == 1:
        return found[0].id
    known = listing(f"#{each.number} {each.name}" for each in found or named_like(db, channel, ""))
    if found:
        raise Refusal(f"{quote(typed)} could be {known}. Give its number, such as #{found[0].number}.")
    raise Refusal(f"This channel has had no encounter called {quote(typed)}." + (f" Pick {known}." if known else ""))


def create(db: Connection, origin: Origin, opener: int, name: str | None, seed: bytes, state: State) -> Encounter:
    (number,) = db.execute(
        "SELECT coalesce(max(number), 0) + 1 FROM encounters WHERE channel = ?", (origin.channel,)
    ).fetchone()
    name = name or f"Encounter {number}"
    (id_,) = db.execute(
        "INSERT INTO encounters (channel, number, name, key, game, opened_at, opened_by, seed, version, ledger, state)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, '', '') RETURNING id",
        (origin.channel, number, name, fold(name), state.game, origin.time, opener, seed),
    ).fetchone()
    db.execute("INSERT INTO messages (encounter, posted) VALUES (?, ?)", (id_, codec.encode(Posted(shown=0))))
    return Encounter(id_, origin.channel, number, name, seed, Tracking(), state)


def save(db: Connection, encounter: Encounter, due: float | None) -> None:
    values = (due, codec.VERSION, codec.encode(encounter.tracking), codec.encode(encounter.state), encounter.id)
    db.execute("UPDATE encounters SET due = ?, version = ?, ledger = ?, state = ? WHERE id = ?", values)
    if not encounter.is_open:
        db.execute("UPDATE encounters SET is_open = 0 WHERE id = ?", (encounter.id,))
        forget_undo(db, encounter.id)


def save_tracking(db: Connection, encounter: Encounter) -> None:
    db.execute("UPDATE encounters SET ledger = ? WHERE id = ?", (codec.encode(encounter.tracking), encounter.id))


def deadlines(db: Connection) -> list[tuple[int, float]]:
    return db.execute("SELECT channel, due FROM encounters WHERE is_open AND due IS NOT NULL").fetchall()


def push_undo(db: Connection, encounter: Encounter, depth: int, entry: int) -> None:
    """Keeps the state as it is stored, so this comes before `save`."""
    db.execute(
        "REPLACE INTO undo (encounter, slot, depth, entry, version, state)"
        " SELECT id, ?, ?, ?, version, state FROM encounters WHERE id = ?",
        (depth % UNDO_DEPTH, depth, entry, encounter.id),
    )


def pop_undo(db: Connection, encounter: Encounter) -> tuple[int, State] | None:
    """The last entry that changed the encounter, and the state before it."""
    depth = encounter.tracking.undo_depth
    rows = db.execute(
        "DELETE FROM undo WHERE encounter = ? AND slot = ? AND depth = ? RETURNING entry, version, state",
        (encounter.id, depth % UNDO_DEPTH, depth),
    ).fetchall()
    for entry, version, state in rows:
        require_readable(version)
        try:
            return entry, codec.decode_state(encounter.state.game, state)
        except UNREADABLE:
            raise Refusal("That step is damaged in my database, so /undo can go no further back.") from None
    return None


def forget_undo(db: Connection, encounter_id: int) -> None:
    for name in ("undo", "cards"):
        db.execute(f"DELETE FROM {name} WHERE encounter = ?", (encounter_id,))


def _note_cards(db: Connection, cards: Collection[tuple[int, int, int]]) -> None:
    """Each is an encounter, an entry and a message. Those that are beyond the reach of `/undo` are dropped."""
    db.executemany("INSERT OR IGNORE INTO cards (encounter, entry, message) VALUES (?, ?, ?)", cards)
    db.executemany(
        "DELETE FROM cards WHERE encounter = :id"
        " AND entry < (SELECT coalesce(min(entry), 1 << 62) FROM undo WHERE encounter = :id)",
        [{"id": encounter} for encounter in {encounter for encounter, _, _ in cards}],
    )


def cards_of(db: Connection, encounter: int, entry: int) -> list[int]:
    query = "SELECT message FROM cards WHERE encounter = ? AND entry = ?"
    return [message for (message,) in db.execute(query, (encounter, entry))]


def all_posted(db: Connection) -> list[tuple[int, int, Posted]]:
    """Each encounter whose messages are looked after, with its channel. Where the ids are damaged, there are none."""
    rows = db.execute("SELECT id, channel, posted FROM messages JOIN encounters ON id = encounter")
    return [(id_, channel, or_else(partial(_POSTED.decode, posted), Posted)) for id_, channel, posted in rows]


def save_posted(
    db: Connection, posted: Mapping[int, bytes | None], cards: Collection[tuple[int, int, int]] = ()
) -> None:
    """None is for an encounter whose messages need no more looking after."""
    _note_cards(db, cards)
    for encounter, data in posted.items():
        if data is None:
            db.execute("DELETE FROM messages WHERE encounter = ?", (encounter,))
        else:
            db.execute("UPDATE messages SET posted = ? WHERE encounter = ?", (data, encounter))
