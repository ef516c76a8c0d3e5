"""Users' characters and house rules. Queries name the owner, so only a party reaches another's."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import Struct, json

from bot.store import encounters
from bot.store.errors import UNREADABLE
from bot.store.records import Encounter
from rules.campaign.wounds import after_encounter
from rules.characters import Character, HealingStep, WoundAges
from rules.errors import Refusal
from rules.games import GAMES
from rules.model import Departure, Fighter, State
from rules.names import fold
from rules.record import codec
from rules.terms import KARMA_ORDERS, GameId, Place, among

MOST_CHARACTERS = 200
_GONE = "That character no longer exists. /character list shows yours."
log = logging.getLogger(__name__)


class Owner(NamedTuple):
    user: int
    guild: int


class Replacement(NamedTuple):
    """Sheets that were not saved, because they would replace these characters."""

    id: int
    replaces: list[str]


class Appearance(NamedTuple):
    """A character's fighter in an open encounter."""

    encounter: Encounter
    fighter: Fighter | Departure


class Unfinished(Struct, frozen=True, omit_defaults=True):
    """Sheets that were refused, as text for the form that mends them."""

    text: str = ""
    rest: str = ""  # the sheets that the form has no room for
    pasted: str = ""
    name: str | None = None
    form: tuple[str, ...] = ()  # the route and ids of the edit form that they came from


_DRAFTS: json.Decoder[list[Character] | Unfinished] = json.Decoder(list[Character] | Unfinished)
STEPS = json.Decoder(dict[Place, HealingStep])


def owned(db: Connection, owner: Owner) -> tuple[Character, ...]:
    return _characters(db, "user = ? AND guild = ? ORDER BY key, game", owner)


def _characters(db: Connection, test: str, values: tuple[int | str | None, ...]) -> tuple[Character, ...]:
    rows = db.execute(
        f"SELECT game, name, sheet, id, damage, dead, wound_ages, karma_order, unfinished FROM characters WHERE {test}",
        values,
    )
    found = []
    for game, name, sheet, id_, damage, dead, ages, karma_order, unfinished in rows:
        try:
            wounds = (json.decode(damage), bool(dead), json.decode(ages, type=WoundAges))
            kept = (among(karma_order, KARMA_ORDERS), STEPS.decode(unfinished))
            found.append(Character(game, name, json.decode(sheet), id_, *wounds, *kept))
        except UNREADABLE:
            log.error("Character %d is damaged, and is left out: run `haymaker check`", id_)
    return tuple(found)


def with_ids(db: Connection, ids: Iterable[int | None]) -> tuple[Character, ...]:
    """Whoever owns them: this is for `parties` alone."""
    return _characters(db, "id IN (SELECT value FROM json_each(?))", (str(list(ids)),))


def by_id(db: Connection, owner: Owner, character: int | None) -> Character:
    for found in _characters(db, "user = ? AND guild = ? AND id = ?", (*owner, character)):
        return found
    raise Refusal(_GONE)


def add(db: Connection, owner: Owner, characters: Sequence[Character], *, replace: bool = False) -> Replacement | None:
    """Save them all or none. A replaced character keeps its own wounds, and its place in any encounter."""
    existing = set(db.execute("SELECT game, key FROM characters WHERE user = ? AND guild = ?", owner))
    replaces = [each.name for each in characters if (each.game, fold(each.name)) in existing]
    if (total := len(existing) + len(characters) - len(replaces)) > MOST_CHARACTERS:
        raise Refusal(
            f"You can keep {MOST_CHARACTERS} characters in a server, and that would make {total}. "
            "Make room with /character delete."
        )
    _require_no_squad(db, owner, characters)
    if replaces and not replace:
        return Replacement(_keep_draft(db, owner, codec.encode(characters)), replaces)
    for each in characters:
        sheet, damage = codec.encode(each.values), codec.encode(GAMES[each.game].wounds.spill_over(each.damage))
        db.execute(
            "INSERT INTO characters (user, guild, game, key, name, sheet, damage, dead) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (user, guild, game, key) DO UPDATE SET name = excluded.name, sheet = excluded.sheet",
            (*owner, each.game, fold(each.name), each.name, sheet, damage, each.dead),
        )
    return None


def _require_no_squad(db: Connection, owner: Owner, characters: Sequence[Character]) -> None:
    squads = dict(db.execute("SELECT key, name FROM squads WHERE user = ? AND guild = ?", owner))
    for name in filter(None, (squads.get(fold(each.name)) for each in characters)):
        raise Refusal(f"You have a squad called {name}. Give the character another name.")


def _keep_draft(db: Connection, owner: Owner, data: bytes) -> int:
    """In place of the owner's last one."""
    return db.execute("REPLACE INTO drafts (user, guild, characters) VALUES (?, ?, ?)", (*owner, data)).lastrowid or 0


def keep_unfinished(db: Connection, owner: Owner, sheets: Unfinished) -> int:
    return _keep_draft(db, owner, codec.encode(sheets))


def draft_by_id(db: Connection, owner: Owner, draft: int) -> list[Character] | Unfinished:
    for (data,) in db.execute("SELECT characters FROM drafts WHERE user = ? AND guild = ? AND id = ?", (*owner, draft)):
        return _DRAFTS.decode(data)
    raise Refusal("That draft has gone: it was finished, or a later one has taken its place. Use /character import.")


def accept_draft(db: Connection, owner: Owner, draft: int) -> list[Character]:
    query = "DELETE FROM drafts WHERE user = ? AND guild = ? AND id = ? RETURNING characters"
    for (data,) in db.execute(query, (*owner, draft)).fetchall():
        characters = json.decode(data, type=list[Character])
        add(db, owner, characters, replace=True)
        return characters
    raise Refusal("That question has been answered, or a later import has taken its place. Nothing was changed.")


def discard_draft(db: Connection, owner: Owner, draft: int) -> None:
    db.execute("DELETE FROM drafts WHERE user = ? AND guild = ? AND id = ?", (*owner, draft))


def rewrite(db: Connection, owner: Owner, character: int, edited: Character) -> None:
    others = {each.id: each for each in owned(db, owner)}
    before = others.pop(character, None)
    if before is None:
        raise Refusal(_GONE)
    if before.game != edited.game:
        raise Refusal(f"That sheet is for another game than {before.name}. Add it with /character import.")
    if any((each.game, fold(each.name)) == (edited.game, fold(edited.name)) for each in others.values()):
        raise Refusal(f"You already have a character called {edited.name}. Pick another name.")
    _require_no_squad(db, owner, [edited])
    values = (fold(edited.name), edited.name, codec.encode(edited.values), character)
    db.execute("UPDATE characters SET key = ?, name = ?, sheet = ? WHERE id = ?", values)


def delete(db: Connection, owner: Owner, character: int) -> str:
    query = "DELETE FROM characters WHERE user = ? AND guild = ? AND id = ? RETURNING name"
    for (name,) in db.execute(query, (*owner, character)).fetchall():
        db.execute("DELETE FROM import_reports WHERE user = ? AND guild = ?", owner)  # it may hold the same text
        return str(name)
    raise Refusal(_GONE)


def behind(db: Connection, fighters: Iterable[Fighter | Departure]) -> tuple[Character, ...]:
    """The saved characters of these fighters, as far as they still exist."""
    saved = ((fighter.character, fighter.owner) for fighter in fighters if fighter.character)
    return tuple(character for key in saved for character in _characters(db, "id = ? AND user = ?", key))


def appearances(db: Connection, owner: Owner, characters: Collection[int | None]) -> list[Appearance]:
    query = """SELECT e.channel FROM participants p JOIN channels c ON c.id = p.channel
               JOIN encounters e ON e.channel = p.channel AND e.is_open WHERE p.user = ? AND c.guild = ?"""
    found = []
    for (channel,) in db.execute(query, owner).fetchall():
        if encounter := encounters.readable_in(db, channel):
            everybody: list[Fighter | Departure] = [*encounter.state.fighters, *encounter.state.departed]
            found += [Appearance(encounter, each) for each in everybody if each.character in characters]
    return found


def write_back_wounds(db: Connection, fighters: Iterable[Fighter | Departure]) -> None:
    for fighter in fighters:
        for character in behind(db, [fighter]):
            save_wounds(db, after_encounter(character, fighter))


def save_wounds(db: Connection, character: Character) -> None:
    db.execute(
        "UPDATE characters SET damage = ?, wound_ages = ?, unfinished = ?, dead = ? WHERE id = ?",
        (*map(codec.encode, (character.damage, character.ages, character.unfinished)), character.dead, character.id),
    )


def keep_karma_orders(db: Connection, before: State, after: State) -> None:
    was = {fighter.id: fighter.orders.karma for fighter in before.fighters}
    for fighter in after.fighters:
        if fighter.character and fighter.orders.karma != was.get(fighter.id, fighter.orders.karma):
            values = (fighter.orders.karma, fighter.character, fighter.owner)
            db.execute("UPDATE characters SET karma_order = ? WHERE id = ? AND user = ?", values)


def house_rules(db: Connection, owner: Owner, game: GameId) -> Mapping[str, str]:
    query = "SELECT setting, value FROM house_rules WHERE user = ? AND guild = ? AND game = ?"
    return dict(db.execute(query, (*owner, game)))


def save_house_rule(db: Connection, owner: Owner, game: GameId, setting: str, value: str) -> None:
    query = "REPLACE INTO house_rules (user, guild, game, setting, value) VALUES (?, ?, ?, ?, ?)"
    db.execute(query, (*owner, game, setting, value))
