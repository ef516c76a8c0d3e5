"""Users' squads. Every query names the owner, so nobody reaches another's."""

import logging
from collections.abc import Sequence
from sqlite3 import Connection

from msgspec import json

from bot.store import characters
from bot.store.characters import Owner
from bot.store.errors import UNREADABLE
from rules.campaign.squads import MOST_SQUADS
from rules.errors import Refusal
from rules.names import fold
from rules.record import codec
from rules.templates import Saved, Squad, Template

MEMBERS = json.Decoder(tuple[Template, ...])
log = logging.getLogger(__name__)


def owned(db: Connection, owner: Owner) -> tuple[Squad, ...]:
    found = []
    query = "SELECT game, name, members, id FROM squads WHERE user = ? AND guild = ? ORDER BY key, game"
    for game, name, members, id_ in db.execute(query, owner):
        try:
            found.append(Squad(game, name, MEMBERS.decode(members), id_))
        except UNREADABLE:
            log.error("Squad %d is damaged, and is left out: run `haymaker check`", id_)
    return tuple(found)


def with_characters(db: Connection, owner: Owner) -> tuple[Saved, ...]:
    return *characters.owned(db, owner), *owned(db, owner)


def save(db: Connection, owner: Owner, squads: Sequence[Squad], in_place_of: int | None = None) -> list[Squad]:
    """All or none. Returns those that were replaced by different ones. An edit may not replace another squad."""
    if in_place_of:
        delete(db, owner, in_place_of)
    before, replaced = {(each.game, fold(each.name)): each for each in owned(db, owner)}, []
    for squad in squads:
        key = fold(squad.name)
        if db.execute("SELECT 1 FROM characters WHERE user = ? AND guild = ? AND key = ?", (*owner, key)).fetchone():
            raise Refusal(f"You have a character called {squad.name}. Give the squad another name.")
        if (old := before.get((squad.game, key))) and in_place_of:
            raise Refusal(f"You already have a squad called {old.name}. Pick another name.")
        replaced += [old] if old and old.members != squad.members else []
        db.execute(
            "REPLACE INTO squads (user, guild, game, key, name, members) VALUES (?, ?, ?, ?, ?, ?)",
            (*owner, squad.game, key, squad.name, codec.encode(squad.members)),
        )
    [(total,)] = db.execute("SELECT count(*) FROM squads WHERE user = ? AND guild = ?", owner)
    if total > MOST_SQUADS:
        raise Refusal(
            f"You can keep {MOST_SQUADS} squads in a server, and that would make {total}. "
            "Make room with /character delete."
        )
    return replaced


def delete(db: Connection, owner: Owner, squad: int) -> str:
    query = "DELETE FROM squads WHERE user = ? AND guild = ? AND id = ? RETURNING name"
    for (name,) in db.execute(query, (*owner, squad)).fetchall():
        return str(name)
    raise Refusal("That squad has been deleted or replaced since. /character list shows yours.")
