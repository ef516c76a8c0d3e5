"""Finding the rows that can no longer be read. SQLite's own check sees only its pages, and not what they hold."""

from collections.abc import Callable, Iterator
from functools import partial
from sqlite3 import Connection

from msgspec import Struct, json, structs

from bot.store import encounters, history, squads
from bot.store.characters import STEPS, Unfinished
from bot.store.errors import UNREADABLE, DamagedEncounter, or_else
from bot.store.records import Posted
from rules.characters import Character, WoundAges
from rules.games import GAMES, fight_of
from rules.model import State
from rules.queries import overview
from rules.record import codec
from rules.record.damage import Unreadable
from rules.terms import GameId, Place


def makes_sense(state: State) -> bool:
    """A bad byte can leave good JSON, which names a fighter who is not there."""
    try:
        view = overview.overview(fight := fight_of(state))
        if not {each for hold in state.holds for each in (hold.by, hold.on)} <= view.fighters.keys():
            return False
        for exchange in state.exchanges:
            overview.waiting(fight, exchange)
    except UNREADABLE:
        return False
    return True


def encounter_in(db: Connection, channel: int) -> int | None:
    """The id of the channel's open encounter, if that is damaged."""
    try:
        encounter = encounters.open_in(db, channel)
    except DamagedEncounter as damaged:
        return damaged.encounter
    return encounter.id if encounter and not makes_sense(encounter.state) else None


def entries_in(db: Connection, channel: int) -> Iterator[int]:
    entries = history.walk(db, history.Filter(channel), None, forward=True)
    return (entry.n for entry in entries if Unreadable() in entry.events)


def blank_entries(db: Connection, channel: int) -> None:
    """For an erasure, which cannot tell whose words are in what it cannot read."""
    for entry in filter(None, [history.entry(db, channel, n) for n in entries_in(db, channel)]):
        body = (codec.encode(entry.line), codec.encode(entry.rolls), codec.encode(entry.events), codec.VERSION)
        query = "UPDATE entries SET line = ?, rolls = ?, events = ?, version = ? WHERE channel = ? AND n = ?"
        db.execute(query, (*body, channel, entry.n))


def everywhere(db: Connection) -> Iterator[str]:
    """Each damaged row, in words."""
    rows = db.execute("SELECT id, channel, number, is_open FROM encounters").fetchall()
    for id_, channel, number, is_open in rows:
        which = f"encounter #{number} of channel {channel}"
        if not _holds(partial(_is_sound_encounter, db, id_)):
            yield f"{'the open' if is_open else 'closed'} {which}"
            continue
        query = "SELECT game, u.state FROM undo u JOIN encounters e ON e.id = u.encounter WHERE e.id = ?"
        if not all(_holds(partial(_is_sound_state, *row)) for row in db.execute(query, (id_,))):
            yield f"an undo step of {which}"
        for (posted,) in db.execute("SELECT posted FROM messages WHERE encounter = ?", (id_,)):
            if not _holds(partial(json.decode, posted, type=Posted)):
                yield f"the message ids of {which}"
    for (channel,) in db.execute("SELECT DISTINCT channel FROM entries").fetchall():
        damaged = set(entries_in(db, channel))
        for n, events in db.execute("SELECT n, events FROM entries WHERE channel = ? ORDER BY n", (channel,)):
            if n in damaged or _has_strange_keys(json.decode(events), codec.decode_events(events)):
                yield f"entry #{n} of channel {channel}"
    for user, name, *row in db.execute(
        "SELECT user, name, game, sheet, damage, wound_ages, unfinished FROM characters"
    ):
        if not _holds(partial(_is_sound_character, *row)):
            yield f"the character {name!r} of user {user}"
    for user, name, *row in db.execute("SELECT user, name, game, members FROM squads"):
        if not _holds(partial(_is_sound_squad, *row)):
            yield f"the squad {name!r} of user {user}"
    for (user,) in db.execute(
        """SELECT DISTINCT p.user FROM parties p
           WHERE NOT EXISTS (SELECT 1 FROM characters c WHERE c.id = p.character AND c.guild = p.guild)"""
    ):
        yield f"the party of user {user}"
    for user, draft in db.execute("SELECT user, characters FROM drafts"):
        if not _holds(partial(json.decode, draft, type=list[Character] | Unfinished)):
            yield f"an unfinished import of user {user}"


def _holds(test: Callable[[], object]) -> bool:
    return bool(or_else(test, lambda: False))


def _has_strange_keys(stored: object, decoded: object) -> bool:
    """Decoding passes over a key that a bad byte has changed, and takes that field's default."""
    if isinstance(stored, dict) and isinstance(decoded, Struct):
        fields = stored.keys() - {decoded.__struct_config__.tag_field}
        values = dict(zip(decoded.__struct_encode_fields__, structs.astuple(decoded), strict=True))
        return any(key not in values or _has_strange_keys(stored[key], values[key]) for key in fields)
    return isinstance(stored, list) and isinstance(decoded, tuple) and any(map(_has_strange_keys, stored, decoded))


def _is_sound_encounter(db: Connection, encounter_id: int) -> bool:
    game, state, ledger = db.execute(
        "SELECT game, state, ledger FROM encounters WHERE id = ?", (encounter_id,)
    ).fetchone()
    tracking = encounters.as_stored(db, encounter_id).tracking
    return _is_sound_state(game, state) and not _has_strange_keys(json.decode(ledger), tracking)


def _is_sound_state(game: GameId, data: bytes) -> bool:
    state = codec.decode_state(game, data)
    return makes_sense(state) and not _has_strange_keys(json.decode(data), state)


def _is_sound_squad(game: GameId, data: bytes) -> bool:
    members = squads.MEMBERS.decode(data)
    is_whole = all(GAMES[game].sheets.build(each.values) for each in members)
    return is_whole and not _has_strange_keys(json.decode(data), members)


def _is_sound_character(game: GameId, sheet: bytes, wounds: bytes, ages: bytes, steps: bytes) -> bool:
    damage = json.decode(wounds, type=dict[Place, int])
    json.decode(ages, type=WoundAges)
    if not all(step.to_go > 0 and 0 <= step.leaves <= damage[place] for place, step in STEPS.decode(steps).items()):
        return False
    return bool(GAMES[game].sheets.build(json.decode(sheet, type=dict[str, int | str])))
