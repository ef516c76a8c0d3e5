"""Whose party each character is in (C37). This is the only way to the characters of another user."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from sqlite3 import Connection

from bot.store import characters
from bot.store.characters import Owner
from rules.campaign import party
from rules.campaign.party import Member, Party
from rules.model import Departure, Fighter

_SEEN = """
    SELECT p.user, c.id, c.user, (
        SELECT name FROM participants m JOIN channels ON channels.id = m.channel
        WHERE m.user = c.user AND channels.guild = :guild AND name IS NOT NULL ORDER BY m.id DESC)
    FROM parties p JOIN characters c ON c.id = p.character AND c.guild = p.guild
    WHERE p.guild = :guild AND p.user IN (
        SELECT :user UNION SELECT gm.user FROM characters own JOIN parties gm ON gm.character = own.id
        WHERE own.user = :user AND own.guild = :guild)
"""


def seen_by(db: Connection, viewer: Owner) -> list[Party]:
    """The party that they are a GM of, and those that their characters are in."""
    led, owners = defaultdict[int, set[int]](set), dict[int | None, tuple[int, str | None]]()
    for gm, character, owner, owner_name in db.execute(_SEEN, viewer._asdict()).fetchall():
        led[gm].add(character)
        owners[character] = owner, owner_name
    members = [Member(each, *owners[each.id], each.name) for each in characters.with_ids(db, owners)]
    return party.parties_of(viewer.user, members, led)


def form(db: Connection, gms: Collection[int], fighters: Iterable[Fighter | Departure]) -> None:
    for character in characters.behind(db, fighters):
        db.execute("DELETE FROM parties WHERE character = ?", (character.id,))
        query = "INSERT INTO parties (user, guild, character) SELECT ?, guild, id FROM characters WHERE id = ?"
        db.executemany(query, [(gm, character.id) for gm in gms])


def remove(db: Connection, caller: Owner, typed: str) -> Member:
    member = party.to_remove(caller.user, seen_by(db, caller), typed)
    db.execute("DELETE FROM parties WHERE character = ?", (member.character.id,))
    return member


def in_a_fight(db: Connection, guild: int, members: Collection[Member]) -> set[int | None]:
    """Those characters that have a fighter in a fight that is under way."""
    ids = {each.character.id for each in members}
    return {
        fighter.character
        for owner in {each.owner for each in members}
        for encounter, fighter in characters.appearances(db, Owner(owner, guild), ids)
        if encounter.state.phase == "fighting" and isinstance(fighter, Fighter)
    }
