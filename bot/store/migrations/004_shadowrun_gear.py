"""Give stored stock gear its Ballistic and its half Impact, and keep stored fights from counting friends.

A fight holds each item's own figures. A saved character holds only the names, so it needs nothing.
"""

import json
from sqlite3 import Connection
from typing import Any

from bot.store.migrations.states import DAMAGED

_BALLISTIC = {
    "armor clothing": 3,
    "armor vest": 2,
    "lined coat": 4,
    "armor jacket": 5,
    "vest with plates": 4,
    "partial heavy armor": 6,
    "full heavy armor": 8,
    "helmet": 1,
}
_STUN_BATON = {"name": "stun baton", "reach": 1, "damage": {"power": 6, "level": 2, "stun": True}}
_STATES = {
    "encounters": "game = 'shadowrun'",
    "undo": "encounter IN (SELECT id FROM encounters WHERE game = 'shadowrun')",
}


def migrate(db: Connection) -> None:
    db.create_function("migrated", 1, _migrated)
    for table, test in _STATES.items():
        db.execute(f"UPDATE {table} SET state = migrated(state) WHERE {test}")
    db.create_function("migrated", 1, None)


def _migrated(stored: bytes) -> bytes:
    try:
        return _with_gear(stored)
    except DAMAGED:
        return stored


def _with_gear(stored: bytes) -> bytes:
    state: dict[str, Any] = json.loads(stored)
    state["settings"] = state.get("settings", {}) | {"friends": "typed"}
    sheets = [fighter["sheet"] for fighter in state.get("fighters", ())]
    for holder in (*sheets, *state.get("exchanges", ())):
        if holder.get("weapon") == _STUN_BATON:
            holder["weapon"]["half_impact"] = True
        # One's own armor has always had a Ballistic, even under a stock name.
        for piece in holder.get("armor", ()):
            piece.setdefault("ballistic", _BALLISTIC.get(piece["name"], 0))
    return json.dumps(state, ensure_ascii=False, separators=(",", ":")).encode()
