"""Store what was worked out on every reading: the sides of format 1's fighters, and which way its holds changed.

Fights also begin to remember whether they have had several sides, and the names of those who have gone.
"""

import json
from contextlib import suppress
from sqlite3 import Connection

from bot.store.migrations.states import DAMAGED, Json, encoded, rewrite_states


def migrate(db: Connection) -> None:
    rewrite_states(db, _remember)
    query = "SELECT rowid FROM entries WHERE instr(CAST(events AS TEXT), 'HoldChanged')"
    for (row,) in db.execute(query).fetchall():
        with suppress(*DAMAGED):
            events = json.loads(db.execute("SELECT events FROM entries WHERE rowid = ?", (row,)).fetchone()[0])
            for event in events:
                if event["type"] == "HoldChanged":
                    event.setdefault("way", _way(event["change"], event["amount"]))
            db.execute("UPDATE entries SET events = ? WHERE rowid = ?", (encoded(events), row))


def _remember(state: Json, _encounter: int, _entry: int) -> None:
    fighters, departed = state.get("fighters", []), state.get("departed", [])
    for each in (*fighters, *departed):
        each.setdefault("side", "Opponents" if each.get("owner") is None else "Players")
    if state.get("turn"):
        fought = [gone for gone in departed if gone["turn"] != 0]
        state["had_sides"] = len({each["side"] for each in (*fighters, *fought)}) > 1
        state["former_names"] = [{"id": gone["id"], "name": gone["name"]} for gone in fought if "id" in gone]
        for gone in fought:
            gone["beaten"] = "dead" if gone["dead"] else None


def _way(change: int, amount: int) -> str:
    if not amount:
        return "ends"
    return "starts" if change == amount else "tightens" if change > 0 else "loosens" if change else "stays"
