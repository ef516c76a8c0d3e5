"""Characters' wounds get an age, and open encounters learn from their history what they have healed of them.

Format 1 did not record what a fighter came with. That is taken to be what they and their character now have in
common or, if they have been healed in that encounter, all that the character has.
"""

import json
from collections import Counter
from functools import cache
from sqlite3 import Connection

from bot.store.migrations.states import DAMAGED, Json, rewrite_states

# A player who leaves and returns has a new id, under the same name.
_ENTRIES_ABOUT = """
    SELECT e.n, same.id, e.line, e.events FROM fighters f
    JOIN fighters same USING (encounter, since, participant, key)
    JOIN mentions m ON (m.encounter, m.fighter) = (same.encounter, same.id)
    JOIN entries e ON (e.channel, e.n) = (f.channel, m.n)
    WHERE f.encounter = ? AND f.id = ? AND f.since = 0 AND e.undone_by IS NULL AND e.ruling
"""


def migrate(db: Connection) -> None:
    db.execute("ALTER TABLE characters ADD COLUMN wound_ages BLOB NOT NULL DEFAULT '{}'")
    is_open = {encounter for (encounter,) in db.execute("SELECT id FROM encounters WHERE is_open")}

    @cache
    def healings(encounter: int, fighter: int) -> list[tuple[int, Json]]:
        rows = db.execute(_ENTRIES_ABOUT, (encounter, fighter))
        return [(n, each) for n, bearer, line, events in rows for each in _healings_in(line, events, bearer)]

    def mend(state: Json, encounter: int, entry: int) -> None:
        for fighter in (*state.get("fighters", ()), *state.get("departed", ())):
            if encounter in is_open and fighter.get("character"):
                so_far = [event for n, event in healings(encounter, fighter.get("id", 0)) if n < entry]
                came = fighter["came_with"] if "came_with" in fighter else _guessed(db, fighter, bool(so_far))
                fighter["came_with"] = _less_healing(came, fighter, so_far)

    rewrite_states(db, mend)


def _healings_in(line: bytes, stored: bytes, fighter: int) -> list[Json]:
    """In format 1, joining fresh left no event of its own. A damaged entry tells nothing."""
    try:
        events = [event for event in json.loads(stored) if event.get("fighter") == fighter]
        is_fresh = any(name == "fresh" for name, _ in json.loads(line)[1])
        return [event for event in events if is_fresh or event["type"] == "Healed" or _revives(event)]
    except DAMAGED:
        return []


def _revives(event: Json) -> bool:
    return event.get("revived") or (event.get("condition"), event.get("gained")) == ("dead", False)


def _guessed(db: Connection, fighter: Json, was_healed: bool) -> Json:
    row = db.execute("SELECT damage, dead FROM characters WHERE id = ?", (fighter["character"],)).fetchone()
    damage, dead = (json.loads(row[0]), bool(row[1])) if row else ({}, False)
    if was_healed:
        return {"damage": damage, "dead": dead}
    return {"damage": Counter(damage) & Counter(fighter.get("damage")), "dead": dead and fighter.get("dead", False)}


def _less_healing(came: Json, fighter: Json, healings: list[Json]) -> Json:
    """What a fighter came with is healed last, so it is the least that they have had since."""
    damage = Counter[str](came.get("damage"))
    least = damage & Counter(fighter.get("damage"))
    for event in healings:
        if "healed" in event:
            least &= Counter(event.get("left"))
    dead = came.get("dead", False)
    revived = dead and (not fighter.get("dead") or any(map(_revives, healings)))
    return {"damage": least, "dead": dead and not revived, "healed": {"0": {"damage": damage - least, "dead": revived}}}
