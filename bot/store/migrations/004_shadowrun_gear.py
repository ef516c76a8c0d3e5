"""Give stored stock gear its Ballistic and its half Impact, and keep stored fights from counting friends.

A fight holds each item's own figures. A saved character holds only the names, so it needs nothing.
"""

from sqlite3 import Connection

from bot.store.migrations.states import Json, rewrite_states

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


def migrate(db: Connection) -> None:
    rewrite_states(db, _add_figures)


def _add_figures(state: Json, _encounter: int, _entry: int) -> None:
    if state["game"] != "shadowrun":
        return
    state["settings"] = state.get("settings", {}) | {"friends": "typed"}
    sheets = [fighter["sheet"] for fighter in state.get("fighters", ())]
    for holder in (*sheets, *state.get("exchanges", ())):
        if holder.get("weapon") == _STUN_BATON:
            holder["weapon"]["half_impact"] = True
        # One's own armor has always had a Ballistic, even under a stock name.
        for piece in holder.get("armor", ()):
            piece.setdefault("ballistic", _BALLISTIC.get(piece["name"], 0))
